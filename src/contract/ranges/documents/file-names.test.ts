import fc from 'fast-check';
import { expect, test } from 'vitest';
import { safeFileName } from './file-names.ts';

test.each([
  ['Café notes.tar.gz', 'Café notes.tar.gz'],
  ['Cafe\u0301.txt', 'Café.txt'],
  ['../../etc/passwd', 'passwd'],
  ['C:\\Users\\me\\report.docx', 'report.docx'],
  ['invoice\u202Efdp.exe', 'invoice_fdp.exe'],
  ['.bashrc', 'bashrc'],
  ['..', 'file'],
  ['folder/', 'file'],
  [`${'x'.repeat(300)}.zip`, `${'x'.repeat(196)}.zip`],
])('%j is saved as %j', (given, saved) => expect(safeFileName(given)).toBe(saved));

test('no name keeps a folder, a line break or a leading dot', () => {
  const text = fc.string({ unit: fc.constantFrom('a', '.', '/', '\\', ' ', '\n', '\r', '"', '😀') });
  fc.assert(fc.property(text, (given) => /^[^./\\\n\r"][^/\\\n\r"]*$/.test(safeFileName(given))));
});

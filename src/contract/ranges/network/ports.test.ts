import fc from 'fast-check';
import { expect, test } from 'vitest';
import { formatPorts, parsePorts } from './ports.ts';

test.each([
  ['*', 0, 65535],
  ['0', 0, 0],
  [' 22 ', 22, 22],
  ['8000 - 8080', 8000, 8080],
])('reads %j', (text, fromPort, toPort) => {
  expect(parsePorts(text)).toEqual({ fromPort, toPort });
});

test.each(['', '65536', '-1', '80-', '90-80', '1-2-3', '22,80', '1e3', '0x16', '2.5', '*-80'])(
  'refuses %j',
  (text) => expect(parsePorts(text)).toBeUndefined(),
);

test('any ports read back as they were written', () => {
  const port = fc.integer({ min: 0, max: 65535 });
  fc.assert(
    fc.property(port, port, (a, b) => {
      const ports = { fromPort: Math.min(a, b), toPort: Math.max(a, b) };
      expect(parsePorts(formatPorts(ports))).toEqual(ports);
    }),
  );
});

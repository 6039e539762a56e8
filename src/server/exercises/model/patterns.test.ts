import { expect, test } from 'vitest';
import { compilePattern, patternProblem } from './patterns.ts';

// Each outcome is that of Python's `re.fullmatch`.
test.each([
  [String.raw`flag\{(?P<n>\d+)\}`, 'flag{42}', true],
  [String.raw`flag\{\d+\}`, 'flag{42} ', false],
  [String.raw`flag{\w+}`, 'flag{été_桜}', true],
  [String.raw`a|ab`, 'ab', true],
  [String.raw`[^\w]\W\S`, '-+é', true],
  [String.raw`\W`, 'é', false],
  [String.raw`[^\W_]+`, 'été桜', true],
  [String.raw`[\W\d]+`, '- €7', true],
  [String.raw`[\W]`, '_', false],
  [String.raw`[^\S\n]`, '\u2003', true],
  [String.raw`[\S]`, '\u00a0', false],
  [String.raw`[\s\S]+`, 'é\n😀', true],
  [String.raw`\Aa{,2}\Z`, 'aa', true],
  [String.raw`a{,2}`, 'aaa', false],
  [String.raw`[]\d[]+(?#a note)`, '][٣', true],
  [String.raw`\u00e9\é\\d`, String.raw`éé\d`, true],
  [String.raw`(?i)ÉTÉ`, 'été', true],
  [String.raw`(a+)+b`, 'a'.repeat(1000), false],
])('%s on %j is %s', (pattern, text, matches) =>
  expect(compilePattern(pattern, false).testExact(text)).toBe(matches),
);

test.each([
  [String.raw`.*\bcafé\b.*`, /outside ASCII/],
  ['a(?=b)', /linear time/],
  [String.raw`(a)\1`, /linear time/],
  ['(a', /is not a pattern: missing closing \)/],
  ['a{900}b{900}c{900}', /repeats too much/],
])('%s is refused', (pattern, problem) => expect(patternProblem(pattern)).toMatch(problem));

import { expect, test } from 'vitest';
import { returnAddress } from './return-to.ts';

const origin = 'https://range.example';

test('a page of the console is returned to, with its query', () => {
  expect(returnAddress('/labs/x/systems?q=web', origin)).toBe(`${origin}/labs/x/systems?q=web`);
});

test.each([
  undefined,
  '',
  '//',
  '//other.example',
  '/\\other.example',
  '/\t/other.example',
  '/.//other.example',
  'https://other.example',
  'javascript:alert(1)',
  `blob:${origin}/id`,
  `${origin}.other.example/`,
  `${origin}@other.example/`,
])('%j does not leave the site', (returnTo) => {
  expect(returnAddress(returnTo, origin).slice(0, origin.length + 1)).toBe(`${origin}/`);
});

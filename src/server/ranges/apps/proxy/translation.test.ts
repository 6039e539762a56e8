import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { appsUrl } from '../../../platform/apps-url.ts';
import { cookiesForApp, cookiesForBrowser } from './headers.ts';
import { rewritingLinks } from './links.ts';

const passage = {
  appId: 'app-1',
  publicOrigin: 'http://out:1',
  rangeOrigin: 'http://web',
  sharesHost: false,
};

test('links are rewritten alike wherever a page is cut into chunks', async () => {
  const links = [' http://web/', '"http://web"', ' http://web?'];
  const others = [
    ' http://web2',
    ' http://web:81',
    ' http://web.example',
    ' http://we',
    ' h',
    ' é',
    ' https://web/',
  ];
  const pieces = fc.array(fc.constantFrom(...links, ...others));
  const ending = fc.constantFrom('', ' http://web');
  await fc.assert(
    fc.asyncProperty(pieces, ending, fc.integer({ min: 1, max: 24 }), async (parts, last, size) => {
      const page = Buffer.from(parts.join('') + last);
      const chunks = Array.from({ length: Math.ceil(page.length / size) }, (_, n) =>
        page.subarray(n * size, (n + 1) * size),
      );
      const expected = [...parts, last].map((part) =>
        others.includes(part) ? part : part.replace('web', 'out:1'),
      );
      expect(String(await buffer(rewritingLinks(passage)(Readable.from(chunks))))).toBe(expected.join(''));
    }),
  );
});

test('cookies that need HTTPS work on an origin that has none', () => {
  expect(cookiesForBrowser('a=1; Secure; SameSite=None; domain=.web', passage)).toEqual(['a=1']);
  expect(cookiesForBrowser('a=1; Secure', { ...passage, publicOrigin: 'https://out' })).toEqual([
    'a=1; Secure',
  ]);
  const [renamed] = cookiesForBrowser('__Host-a=1; Secure', passage);
  expect(renamed).not.toMatch(/^__Host/);
  expect(cookiesForApp(renamed!, passage)).toBe('__Host-a=1');
});

test('deleting a cookie without HttpOnly also deletes its renamed form', () => {
  expect(cookiesForBrowser('sid=; Path=/shop; Max-Age=0', { ...passage, sharesHost: true })).toEqual([
    'sid=; Path=/shop; Max-Age=0',
    'tiltyard_app-1_sid=; Path=/shop; Max-Age=0',
  ]);
});

test.each([
  'apps.example.com',
  'https://apps.example.com',
  'https://*.example.com/apps',
  'https://*.example.com:1-2',
  'http://*.192.0.2.1',
  'http://example.com:9-8',
  'http://example.com:80:1-2',
  'http://example.com:65535-65536',
  'http://example.com:1-2000',
])('%s is refused as the place for apps', (text) => {
  expect(appsUrl.safeParse(text).success).toBe(false);
});

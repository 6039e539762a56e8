import { expect, test } from 'vitest';
import { readConfig } from '../config.ts';
import { standardHeaders } from './app.ts';

test.each([
  [{}, undefined],
  [{ url: 'https://range.example' }, 'max-age=31536000'],
  [{ url: 'https://range.example', appsUrl: 'http://*.range.example' }, 'max-age=31536000'],
  [{ url: 'https://range.example', appsUrl: 'https://range.example:9000-9001' }, 'max-age=31536000'],
  [{ url: 'https://range.example', appsUrl: 'http://range.example:9000-9001' }, undefined],
])('with %j, HSTS is %s', (settings, expected) => {
  const headersFor = standardHeaders(readConfig(settings, {}));
  for (const url of ['/', '/api/labs', '/assets/start.js'])
    expect(headersFor(url)['strict-transport-security']).toBe(expected);
});

import { expect, test } from 'vitest';
import { readConfig } from '../../platform/config.ts';

test.each([
  [{ signUp: 'on' }, 'TILTYARD_SIGN_UP: needs TILTYARD_SMTP_URL too'],
  [{ oidcIssuer: 'https://id.example' }, 'TILTYARD_OIDC_ISSUER: needs TILTYARD_OIDC_CLIENT_ID too'],
  [{ parentUrl: 'https://academy.example' }, 'TILTYARD_PARENT_URL: needs TILTYARD_OIDC_ISSUER too'],
  [{ smtpUrl: 'mail.example:25' }, 'TILTYARD_SMTP_URL: must start with smtp:// or smtps://'],
  [{ termsUrl: 'javascript:alert(1)' }, 'TILTYARD_TERMS_URL: must be an address that starts with http'],
  [{ trustedProxies: '10.0.0.0/8, proxy' }, 'TILTYARD_TRUSTED_PROXIES: must list IP addresses or networks'],
])('%j stops the start', (flags, message) => {
  expect(() => readConfig(flags, {})).toThrow(message);
});

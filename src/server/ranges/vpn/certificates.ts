// Each range is its own certificate authority, so a config opens one range and no other.
import { KeyObject, randomBytes, webcrypto } from 'node:crypto';
import * as x509 from '@peculiar/x509';
import { SERVER_NAME } from '../../../contract/ranges/vpn/openvpn.ts';
import type { VpnSpec } from '../../../contract/ranges/vpn/spec.ts';
import { DAY_MS } from '../../../contract/units.ts';
import type { Secrets } from '../../platform/secrets.ts';

/** A certificate and its private key, as PEM. */
export interface KeyPair {
  cert: string;
  key: string;
}

export interface RangeKeys {
  authority: KeyPair;
  server: KeyPair;
  /** A packet without it gets no answer, and never reaches the TLS code. */
  tlsCrypt: string;
}

interface Sealed {
  sealedKeys: string;
}

export const sealKeys = (secrets: Secrets, keys: KeyPair | RangeKeys) => secrets.seal(JSON.stringify(keys));

export const rangeKeysOf = (secrets: Secrets, vpn: Sealed) =>
  JSON.parse(secrets.open(vpn.sealedKeys)) as RangeKeys;

/** What one end needs: a config's, or else the server's. The authority's own key stays here. */
export function keysFor(secrets: Secrets, vpn: Sealed, config?: Sealed): VpnSpec['keys'] {
  const { authority, server, tlsCrypt } = rangeKeysOf(secrets, vpn);
  const own = config ? (JSON.parse(secrets.open(config.sealedKeys)) as KeyPair) : server;
  return { ca: authority.cert, ...own, tlsCrypt };
}

const ALGORITHM = { name: 'ECDSA', namedCurve: 'P-256', hash: 'SHA-256' };

/** A config ends by being revoked. The day before is for clients whose clocks are slow. */
const validity = () => ({
  notBefore: new Date(Date.now() - DAY_MS),
  notAfter: new Date(Date.now() + 3650 * DAY_MS),
});

const newKeys = () => webcrypto.subtle.generateKey(ALGORITHM, true, ['sign', 'verify']);

const asPem = (certificate: x509.X509Certificate, key: webcrypto.CryptoKey): KeyPair => ({
  cert: certificate.toString('pem').trim(),
  key: KeyObject.from(key).export({ type: 'pkcs8', format: 'pem' }).toString().trim(),
});

/** The purpose keeps a client from passing for the server with its own certificate. */
export async function issue(authority: KeyPair, name: string, purpose: 'serverAuth' | 'clientAuth') {
  const { publicKey, privateKey } = await newKeys();
  const signer = x509.PemConverter.decodeFirst(authority.key);
  const certificate = await x509.X509CertificateGenerator.create({
    ...validity(),
    subject: `CN=${name}`,
    issuer: new x509.X509Certificate(authority.cert).subject,
    publicKey,
    signingKey: await webcrypto.subtle.importKey('pkcs8', signer, ALGORITHM, false, ['sign']),
    signingAlgorithm: ALGORITHM,
    extensions: [
      new x509.BasicConstraintsExtension(false, undefined, true),
      new x509.KeyUsagesExtension(x509.KeyUsageFlags.digitalSignature, true),
      new x509.ExtendedKeyUsageExtension([x509.ExtendedKeyUsage[purpose]]),
    ],
  });
  return asPem(certificate, privateKey);
}

const staticKey = () =>
  [
    '-----BEGIN OpenVPN Static key V1-----',
    ...Array.from({ length: 16 }, () => randomBytes(16).toString('hex')),
    '-----END OpenVPN Static key V1-----',
  ].join('\n');

export async function newRangeKeys(rangeId: string): Promise<RangeKeys> {
  const keys = await newKeys();
  const certificate = await x509.X509CertificateGenerator.createSelfSigned({
    ...validity(),
    name: `CN=Tiltyard ${rangeId}`,
    keys,
    signingAlgorithm: ALGORITHM,
    extensions: [
      new x509.BasicConstraintsExtension(true, 0, true),
      new x509.KeyUsagesExtension(x509.KeyUsageFlags.keyCertSign, true),
    ],
  });
  const authority = asPem(certificate, keys.privateKey);
  return { authority, server: await issue(authority, SERVER_NAME, 'serverAuth'), tlsCrypt: staticKey() };
}

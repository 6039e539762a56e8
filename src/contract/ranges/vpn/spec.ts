// What a range's VPN server is to be. Every field ends up in OpenVPN's configuration, so each has a strict form.
import { z } from 'zod';
import { MAX_DNS_SERVERS } from '../network/dns.ts';
import { isDomain } from '../network/validation.ts';

const pem = z
  .string()
  .max(8192)
  .regex(/^-----BEGIN [\w ]+-----\n[\dA-Za-z+/=\n]+\n-----END [\w ]+-----$/);

const vpnClient = z.object({
  /** The common name of its certificate. */
  id: z.uuid(),
  /** Its own, inside `pool`. The pool's first address is the server's. */
  address: z.ipv4(),
  pool: z.cidrv4(),
  domains: z.array(z.string().refine(isDomain)),
  dnsServers: z.array(z.ipv4()).max(MAX_DNS_SERVERS),
});
export type VpnClient = z.output<typeof vpnClient>;

export const vpnSpec = z.object({
  /** Changes when anything below does. The provider keeps it and reports it back. */
  version: z.string().regex(/^\w{1,64}$/),
  /** UDP. */
  port: z.int().min(1).max(65_535),
  /** The range's network: the one route that clients are given. */
  cidr: z.cidrv4(),
  /** The authority's certificate, the server's certificate and key, and the key that wraps the handshake. */
  keys: z.object({ ca: pem, cert: pem, key: pem, tlsCrypt: pem }),
  /** All who may connect. A certificate that is not listed is refused, so there is no revocation list. */
  clients: z.array(vpnClient).max(1024),
});
export type VpnSpec = z.output<typeof vpnSpec>;

/** A client that is connected now. */
export interface VpnSession {
  clientId: string;
  /** Its address outside the tunnel. */
  from: string;
  /** ISO 8601. */
  since: string;
  /** As the server counts them. */
  bytesReceived: number;
  bytesSent: number;
}

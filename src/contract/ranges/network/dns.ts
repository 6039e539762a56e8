import { z } from 'zod';
import { checked } from '../../fields.ts';
import { isAddress } from './addresses.ts';
import { isDomain } from './validation.ts';

export const MAX_DNS_SERVERS = 4;
const MAX_DOMAINS = 16;

/** A list, given as an array or as comma-separated text. Blanks and repeats are dropped. */
const listOf = (isValid: (item: string) => boolean, limit: number, message: string) =>
  z
    .union([z.string(), z.array(z.string())], message)
    .transform((given) => {
      const items = (typeof given === 'string' ? given.split(',') : given).map((item) => item.trim());
      return [...new Set(items.filter(Boolean))];
    })
    .refine((items) => items.length <= limit && items.every(isValid), message)
    .describe(`Up to ${limit}, as an array or separated by commas`);

const dnsServers = listOf(isAddress, MAX_DNS_SERVERS, 'IP Addresses are not valid');

export const dhcpOptions = z.object({
  Domain: checked((domain) =>
    !domain || isDomain(domain) ? undefined : 'Enter a valid domain name',
  ).optional(),
  DnsServers: dnsServers.optional(),
});

export const vpnOptions = z.object({
  Domains: listOf(isDomain, MAX_DOMAINS, 'Domains are not valid').optional(),
  DnsServers: dnsServers.optional(),
});

export const vpnParams = z.object({
  Domains: z.array(z.string()),
  DnsServers: z.array(z.string()),
  CidrRange: z.string().describe("The clients' addresses. It follows from the range's network"),
});

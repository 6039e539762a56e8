interface Host {
  hostname: string;
  addresses: readonly string[];
}

/**
 * The system that an address names, and where to dial it. Only the range's own list is asked and never a
 * resolver, so no name leads out of the range.
 */
export function hostNamedBy<H extends Host>(url: string, hosts: readonly H[], domain = '') {
  const name = new URL(url).hostname.replace(/\.$/, '');
  for (const host of hosts) {
    const names = [host.hostname, `${host.hostname}.${domain}`].map((each) => each.toLowerCase());
    const address = names.includes(name) ? host.addresses[0] : host.addresses.find((each) => each === name);
    if (address) return { host, address };
  }
  return undefined;
}

export const noSuchHost = (url: string) => `No system in this range is called ${new URL(url).hostname}`;

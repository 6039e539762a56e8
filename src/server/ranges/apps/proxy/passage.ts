/** One app as the browser sees it and as its range does. The proxy translates between the two. */
export interface Passage {
  appId: string;
  publicOrigin: string;
  rangeOrigin: string;
  /** The origin is a port from a block: its host is other apps' too, and it will itself be reused. */
  sharesHost: boolean;
}

export const isSecure = (origin: string) => origin.startsWith('https:');

/** What follows the origin in an address. */
export const restOf = ({ pathname, search, hash }: URL) => pathname + search + hash;

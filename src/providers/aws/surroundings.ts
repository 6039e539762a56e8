/** What the provider assumes of the world around EC2's API. Whoever puts something else behind that API says how it differs. */
export const surroundings = {
  /** Between two looks at something that is changing. */
  pollMs: 3000,
  /** How long EC2 may go on denying what it has just done. */
  settleMs: 30_000,
  /** Between two looks for instances that have stopped by themselves. */
  watchMs: 30_000,
  /** Quad9 and Cloudflare. */
  publicResolvers: ['9.9.9.9', '1.1.1.1'],
  /** Where admin boxes answer on SSH. No other address is dialled. */
  adminBoxes: { within: '0.0.0.0/0', port: 22 },
};

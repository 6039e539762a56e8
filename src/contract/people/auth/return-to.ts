/** Where to go after signing in, from a path or an address. Anything not on this site becomes the range list. */
export function returnAddress(returnTo: string | undefined, origin: string) {
  const home = `${origin}/labs`;
  if (!returnTo) return home;
  try {
    const { href } = new URL(returnTo, origin);
    return href.startsWith(`${origin}/`) ? href : home;
  } catch {
    return home;
  }
}

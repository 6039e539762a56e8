import { returnAddress } from '../../../contract/people/auth/return-to.ts';

/** The page of this console that the viewer was opened from. Without one, the list of playbooks. */
export function wayBack(returnTo = '/playbooks') {
  const { pathname, search } = new URL(returnAddress(returnTo, location.origin));
  return pathname.replace(/^\/+/, '/') + search;
}

import type { DocumentFile } from '../../../../contract/ranges/documents/entities.ts';

/** The host that an address would call, if it is a whole web address. */
export const hostOf = (address: string) =>
  /^https?:\/\//i.test(address) && URL.canParse(address) ? new URL(address).host : undefined;

export function decoded(address: string) {
  try {
    return decodeURIComponent(address);
  } catch {
    return address;
  }
}

/** The uploaded file that `map.png` or `./images/map.png` means. Of several with one name, the newest. */
export function fileNamed(files: DocumentFile[], address: string) {
  if (/^([a-z][a-z\d+.-]*:|[/#])/i.test(address)) return undefined;
  const name = decoded(address).normalize().split(/[/\\]/).at(-1);
  return files.findLast(({ FileName }) => FileName === name);
}

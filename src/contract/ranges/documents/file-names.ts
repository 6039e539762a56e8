const MAX_LENGTH = 200;

/** Separators, what Windows forbids, control characters, and the marks that reverse the direction of text. */
const UNSAFE = /[<>:"|?*\p{Cc}\p{Bidi_Control}]/gu;

/** The name that a download is saved under. It has no folder in it, and cannot hide its extension. */
export function safeFileName(given: string) {
  const last = given.normalize().split(/[/\\]/).at(-1) ?? '';
  const tail = Array.from(last.replaceAll(UNSAFE, '_')).slice(-MAX_LENGTH).join('');
  return tail.replaceAll(/^[.\s]+|[.\s]+$/g, '') || 'file';
}

const IMAGE_TYPES = new Map([
  ['bmp', 'image/bmp'],
  ['gif', 'image/gif'],
  ['jpeg', 'image/jpeg'],
  ['jpg', 'image/jpeg'],
  ['png', 'image/png'],
  ['svg', 'image/svg+xml'],
  ['webp', 'image/webp'],
]);

export const imageTypeOf = (fileName: string) =>
  IMAGE_TYPES.get(/\.(\w+)$/.exec(fileName)?.[1]?.toLowerCase() ?? '');

import { isUtf8 } from 'node:buffer';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { ApiError } from '../../../contract/errors.ts';
import { tooLargeMessage } from '../../../contract/files.ts';
import type { Content } from './store.ts';

/** For an upload that is small enough to be looked at whole. */
export async function inMemory(content: Content, maxBytes: number) {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of content) {
    size += chunk.length;
    if (size > maxBytes) throw new ApiError('too_large', tooLargeMessage(maxBytes));
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** UTF-8, UTF-16 or Windows-1252, with plain line ends and no byte order mark. Nothing for bytes that are not text. */
export function textOf(bytes: Buffer) {
  const text = legacyHookDecode(bytes, isUtf8(bytes) ? 'utf-8' : 'windows-1252');
  // A stray byte in UTF-8 garbles its accents, and a garbled flag could never be solved.
  const isGarbled = !isUtf8(bytes) && /[ÂÃ][\u00A0-\u00BF]|â€/.test(text);
  return isGarbled || text.includes('\0') ? undefined : text.replaceAll(/\r\n?/g, '\n');
}

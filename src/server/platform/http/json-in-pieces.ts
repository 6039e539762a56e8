import { Readable } from 'node:stream';

const PIECE_LENGTH = 16 * 1024;

function* piecesOf(fields: object) {
  let opening = '{';
  for (const [name, value] of Object.entries<unknown>({ ...fields })) {
    if (value === undefined) continue;
    yield `${opening}${JSON.stringify(name)}:`;
    opening = ',';
    if (typeof value !== 'string') {
      yield JSON.stringify(value);
      continue;
    }
    yield '"';
    // A surrogate pair that a cut divides is written as two escapes, which read as the pair again.
    for (let at = 0; at < value.length; at += PIECE_LENGTH)
      yield JSON.stringify(value.slice(at, at + PIECE_LENGTH)).slice(1, -1);
    yield '"';
  }
  yield '}';
}

export const hasLongText = (fields: object) =>
  Object.values(fields).some((value) => typeof value === 'string' && value.length > PIECE_LENGTH);

/** Escaping can make a text six times as long, so it is done only as fast as the caller reads. */
export const jsonInPieces = (fields: object) => Readable.from(piecesOf(fields), { objectMode: false });

/** At most `length` UTF-16 units, and never half a character. */
export const shortened = (text: string, length: number) => text.slice(0, length).toWellFormed();

/** PostgreSQL takes neither a NUL nor half a character. */
export const storable = (text: string) => text.replaceAll('\0', '\uFFFD').toWellFormed();

const english = new Intl.ListFormat('en');

/** `a, b, and c`. */
export const listInWords = (items: string[]) => english.format(items);

export const counted = (count: number, noun: string, plural = `${noun}s`) =>
  `${count.toLocaleString()} ${count === 1 ? noun : plural}`;

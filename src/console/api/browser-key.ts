import { nanoid } from 'nanoid';

const STORED_AS = 'tiltyard-browser-key';

/** Read at each use, since another tab may have made it. */
export function browserKey() {
  const key = localStorage.getItem(STORED_AS) ?? nanoid();
  localStorage.setItem(STORED_AS, key);
  return key;
}

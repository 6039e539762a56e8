// A page on another port or a sibling name can crowd the console's cookie out of a browser and set its own, but it
// cannot read the console's storage. So the console keeps a random key there, and its cookie counts only with that key.
import { z } from 'zod';

export const BROWSER_KEY_HEADER = 'x-browser-key';

export const browserKeyField = z
  .string()
  .regex(/^[\w-]{21}$/)
  .optional()
  .catch(undefined);

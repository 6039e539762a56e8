// Values as other tools and spreadsheets write them.
import { z } from 'zod';
import { shortened } from '../../../contract/text.ts';

/** Nothing for text that is not JSON. */
export function jsonOf(source: string): unknown {
  try {
    return JSON.parse(source);
  } catch {
    return undefined;
  }
}

/** The database holds neither a null character nor half of a pair. */
const withoutNul = (given: string) => given.replaceAll('\0', '').toWellFormed();

export const cleanedTo = (given: string, length: number) => shortened(given, length).trim();

export const text = z
  .union([z.string(), z.number(), z.boolean()], 'It must be text')
  .nullish()
  .transform((given) => withoutNul(String(given ?? '')).trim());

export const wholeNumber = text.transform((given, context) => {
  if (given === '') return undefined;
  const digits = given
    .normalize('NFKC')
    .replaceAll(/(?<=\d)[\s'’](?=\d{3})/g, '')
    .replace(/[.,]00?$/, '');
  if (/^[+-]?\d{1,9}$/.test(digits)) return Number(digits);
  // A spreadsheet may write 1500 as 1.5E+03.
  if (/^\d(\.\d+)?e\+?0?\d$/i.test(digits) && Number.isInteger(Number(digits))) return Number(digits);
  const message = /^\d{1,3}[.,]\d{3}$/.test(given)
    ? `${given} could be a fraction or thousands. Write it without the sign between its digits`
    : `"${given.slice(0, 40)}" is not a whole number`;
  context.addIssue({ code: 'custom', message });
  return z.NEVER;
});

export const listOf = <Item extends z.ZodType>(item: Item) =>
  z.preprocess(
    (given) => (Array.isArray(given) ? given : given === undefined || given === null ? [] : [given]),
    z.array(item),
  );

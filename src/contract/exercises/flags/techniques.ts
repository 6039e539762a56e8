import { z } from 'zod';
import { signedIn, withAbility } from '../../access.ts';
import { get, post } from '../../endpoint.ts';
import { nothing } from '../../fields.ts';

export const ATTACK_CREDIT =
  'Technique ids and names are from MITRE ATT&CK®. © The MITRE Corporation, reproduced with its permission.';

const technique = z.object({ Id: z.string(), Name: z.string() });
export type Technique = z.infer<typeof technique>;

export const listTechniques = get('techniques', {
  summary: 'The ATT&CK techniques that tags are chosen from. Any other well-formed id is accepted too',
  access: signedIn,
  input: nothing,
  output: z.object({
    Techniques: z.array(technique),
    Imported: z.boolean().describe('False for the short list that ships with the product'),
  }),
});

const imported = z.object({ Count: z.number() });

export const uploadTechniques = post('techniques/upload', {
  summary: "Replace the list from MITRE's STIX file, sent as the part `file` of a multipart form",
  access: withAbility('canOperate'),
  input: nothing,
  output: imported,
});

export const fetchTechniques = post('techniques/fetch', {
  summary: "Replace the list from MITRE's STIX file, which the server downloads",
  access: withAbility('canOperate'),
  input: z.object({
    url: z.url({ protocol: /^https?$/, error: 'Enter an http or https address' }).max(2000),
  }),
  output: imported,
});

export const resetTechniques = post('techniques/reset', {
  summary: 'Go back to the list that ships with the product',
  access: withAbility('canOperate'),
  input: nothing,
  output: nothing,
});

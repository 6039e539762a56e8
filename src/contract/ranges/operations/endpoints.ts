import { z } from 'zod';
import { onRange, signedIn } from '../../access.ts';
import { get } from '../../endpoint.ts';
import { id, pagination, paging } from '../../fields.ts';
import { operation } from './entities.ts';

export const getOperation = get('operations/{id}', {
  summary: 'Long work with its stages and log, for whoever started it or may view its range',
  access: signedIn,
  input: z.object({
    id,
    wait: z.coerce
      .number<number>()
      .min(0)
      .max(60)
      .default(0)
      .describe('Seconds to wait for it to end before answering'),
  }),
  output: operation,
});

export const listOperations = get('labs/{vpcId}/operations', {
  summary: "A range's work, newest first",
  access: onRange('canView'),
  input: z.object({ vpcId: id, ...paging(10) }),
  output: z.object({ Operations: z.array(operation), pagination }),
});

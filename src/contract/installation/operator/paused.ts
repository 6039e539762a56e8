import { z } from 'zod';
import { withAbility } from '../../access.ts';
import { post } from '../../endpoint.ts';
import { nothing } from '../../fields.ts';

/** What a restored installation shares with its original, and leaves alone until its operator resumes it. */
export const pausable = z.enum(['aws', 'mail']);
export type Pausable = z.infer<typeof pausable>;

export const resumePaused = post('operator/resume', {
  summary:
    'Resume what a restore has paused. The installation that the backup is of must have stopped for good',
  access: withAbility('canOperate'),
  input: z.object({ What: pausable }),
  output: nothing,
});

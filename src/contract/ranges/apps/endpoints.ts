import { z } from 'zod';
import { onRange } from '../../access.ts';
import { post } from '../../endpoint.ts';
import { description, id, name } from '../../fields.ts';
import { appUrl, NO_APP_NAME } from './entities.ts';

export const saveApp = post('lab/apps', {
  summary: 'Add an app to a range. With AppId, change the fields that are given, or delete it',
  access: onRange('canEdit'),
  input: z.object({
    VpcId: id,
    AppId: id.optional(),
    Url: appUrl.optional(),
    AppName: name(NO_APP_NAME).optional(),
    AppDesc: description.optional(),
    Attacker: z.boolean().optional(),
    Delete: z.boolean().default(false),
  }),
  output: z.object({ AppId: z.string() }),
});

export const connectToApp = post('lab/apps/connect', {
  summary: "An address that opens an app on the app's own origin",
  access: onRange('canAccess'),
  input: z.object({ VpcId: id, AppId: id }),
  output: z.object({ url: z.string().describe('It works once, within a minute') }),
});

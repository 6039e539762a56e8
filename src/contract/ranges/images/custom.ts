import { z } from 'zod';
import { onSystem, withAbility } from '../../access.ts';
import { post } from '../../endpoint.ts';
import { description, id, name, nothing } from '../../fields.ts';
import { MAX_APPS } from '../apps/entities.ts';
import { started } from '../operations/entities.ts';
import { systemIdentity } from '../systems/endpoints.ts';

export const createImage = post('lab/systems/image', {
  summary: "Save a system's disk as an image that the organisation can add systems from",
  access: onSystem('canTemplate'),
  input: systemIdentity.extend({
    Name: name('Image must have a name'),
    Description: description.default(''),
    AppIds: z.array(id).max(MAX_APPS).default([]).describe('Apps that each system made from it brings along'),
  }),
  output: started.extend({ ImageId: z.string() }),
});

export const deleteImage = post('images/delete', {
  summary: 'Delete a custom image, as its maker or a manager. Systems made from it are not affected',
  access: withAbility('canLaunchRanges'),
  input: z.object({ ImageId: id }),
  output: nothing,
});

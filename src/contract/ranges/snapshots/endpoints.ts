import { z } from 'zod';
import { onRange } from '../../access.ts';
import { post } from '../../endpoint.ts';
import { id, name, nothing } from '../../fields.ts';
import { started } from '../operations/entities.ts';

const oneSystem = id.optional().describe('For one system. Without it, the whole range');
const snapshotIdentity = z.object({ VpcId: id, SnapId: id });

export const takeSnapshot = post('lab/snapshots/new', {
  summary: 'Save the disks of a range at one instant, or the disk of one system',
  access: onRange('canView'),
  input: z.object({ VpcId: id, InstanceId: oneSystem, CustomerName: name('Snapshot must have a name') }),
  output: started.extend({ SnapId: z.string() }),
});

const named = z.array(z.object({ InstanceId: z.string(), Name: z.string() }));

export const previewRevert = post('lab/snapshots/preview', {
  audit: false,
  summary: 'What reverting the range to a full snapshot would do',
  access: onRange('canView'),
  input: snapshotIdentity,
  output: z.object({
    Reverted: named,
    Restored: named.describe('Deleted since the snapshot'),
    Removed: named.describe('Added since the snapshot'),
  }),
});

export const revertToSnapshot = post('lab/snapshots/revert', {
  summary: 'Put a range, or one system, back to a snapshot',
  access: onRange('canEdit'),
  input: snapshotIdentity.extend({ InstanceId: oneSystem }),
  output: started.extend({ SnapId: z.string() }),
});

export const deleteSystemSnapshot = post('lab/snapshots/delete', {
  summary: "Delete a system's snapshot",
  access: onRange('canEdit'),
  input: snapshotIdentity.extend({ InstanceId: id.optional() }),
  output: nothing,
});

export const deleteFullSnapshot = post('lab/snapshots/deletef', {
  summary: 'Delete a full snapshot',
  access: onRange('canEdit'),
  input: snapshotIdentity,
  output: nothing,
});

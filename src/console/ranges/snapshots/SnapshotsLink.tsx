import { IconCamera } from '@tabler/icons-react';
import type { Range } from '../../../contract/ranges/lifecycle/entities.ts';
import type { System } from '../../../contract/ranges/systems/entities.ts';
import { ButtonLink } from '../../ui/links.tsx';

const look = { variant: 'default', size: 'xs', leftSection: <IconCamera size={15} />, children: 'Snapshots' };

/** To the full snapshots of a range, or to those of one system. */
export function SnapshotsLink({ range, system }: { range: Range; system?: System }) {
  const vpcId = range.VpcId;
  if (!range.abilities.canView || system?.AdminBox) return null;
  if (!system) return <ButtonLink to="/labs/$vpcId/snapshots" params={{ vpcId }} {...look} />;
  const params = { vpcId, instanceId: system.InstanceId };
  return <ButtonLink to="/labs/$vpcId/snapshots/system/{-$instanceId}" params={params} {...look} />;
}

import { List, Text } from '@mantine/core';
import type { AwsBilled } from '../../../contract/hosts/aws/entities.ts';
import { counted } from '../../../contract/text.ts';
import type { Sweep } from './SweepPanel.tsx';

function inWords({ Region, Instances, DiskGb, Addresses, Amis, Cost }: AwsBilled) {
  const parts = [
    Instances > 0 && counted(Instances, 'running instance'),
    DiskGb > 0 && `${DiskGb} GB of disks`,
    Addresses > 0 && counted(Addresses, 'Elastic IP'),
    Amis > 0 && counted(Amis, 'AMI'),
  ];
  return `${Region}: ${parts.filter(Boolean).join(', ')}.${Cost > 0 ? ` That is over $${Cost} per hour.` : ''}`;
}

const leftoversInWords = ({ Orphans }: Sweep) =>
  [...new Set(Orphans.map(({ Region }) => Region))].map((region) => {
    const count = Orphans.filter(({ Region }) => Region === region).length;
    return `${region}: ${counted(count, 'leftover')}, which the sweep can remove.`;
  });

/** What AWS goes on billing for after a Forget. `sweep` is absent when AWS would not be swept. */
export function StillBilled({ billed, sweep }: { billed: AwsBilled[]; sweep: Sweep | undefined }) {
  const lines = [...billed.map(inWords), ...(sweep ? leftoversInWords(sweep) : [])];
  const unchecked = sweep ? sweep.Unchecked.map(({ Region }) => Region).join(', ') : 'the account';
  return (
    <>
      {lines.length > 0 && (
        <div>
          <Text fw={600}>AWS goes on billing for these:</Text>
          <List size="sm">
            {lines.map((line) => (
              <List.Item key={line}>{line}</List.Item>
            ))}
          </List>
        </div>
      )}
      {unchecked && <Text>Tiltyard could not sweep {unchecked}, so leftovers there would stay unseen.</Text>}
      {lines.length === 0 && !unchecked && <Text>Nothing that Tiltyard made stays behind to be billed.</Text>}
    </>
  );
}

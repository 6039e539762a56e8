import { Text } from '@mantine/core';
import { IconRefresh } from '@tabler/icons-react';
import { moveToVersion } from '../../../contract/exercises/team-ranges/endpoints.ts';
import type { EventVersion } from '../../../contract/exercises/team-ranges/entities.ts';
import { counted } from '../../../contract/text.ts';
import { useAction } from '../../api/action.ts';
import { ActionButton } from '../../ui/ActionButton.tsx';
import { confirm } from '../../ui/confirm.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { useEvent } from '../events/queries.ts';
import { reportRefused } from './actions.ts';

/** Which version of the template the teams get, and the way to move them all to a newer one. */
export function VersionNotice({ Newest, Pinned = Newest, RangesBehind }: EventVersion) {
  const { EventId: eventId, Name, TemplateName } = useEvent();
  const move = useAction(moveToVersion, {
    failure: 'Failed to move the teams on',
    success: `Teams get version ${Newest} now`,
    onSuccess: ({ Refused }) => reportRefused(Refused),
  });
  const state = `Teams get version ${Pinned} of ${TemplateName}.`;
  if (Pinned === Newest && RangesBehind === 0) return <Text c="dimmed">{state}</Text>;

  const input = { eventId, version: Newest };
  const behind = counted(RangesBehind, 'range');
  const askFirst = () =>
    confirm({
      title: `Move all teams to version ${Newest}?`,
      message: `This starts ${behind} again from the template. What teams have done there is deleted for good, with their snapshots. Scores are kept, and the flags are planted again.`,
      confirmLabel: 'Move all',
      danger: true,
      typeName: Name,
      onConfirm: () => move.mutateAsync(input),
    });
  const button = (
    <ActionButton
      size="xs"
      icon={IconRefresh}
      loading={move.isPending}
      onClick={RangesBehind > 0 ? askFirst : () => move.mutate(input)}
    >
      Move all to version {Newest}
    </ActionButton>
  );
  return (
    <Notice tone="info" action={button}>
      {state} {Pinned === Newest ? `An older one is still in ${behind}.` : `There is a version ${Newest}.`}
    </Notice>
  );
}

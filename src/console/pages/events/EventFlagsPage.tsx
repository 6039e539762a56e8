import { Stack } from '@mantine/core';
import { updateEventFlags } from '../../../contract/exercises/events/endpoints.ts';
import { useAction } from '../../api/action.ts';
import { ImportTasksButton } from '../../exchange/imports/ImportTasksButton.tsx';
import { useEvent } from '../../exercises/events/queries.ts';
import { useTemplateSystems } from '../../exercises/events/TemplateField.tsx';
import { FlagEditor } from '../../exercises/flags/FlagEditor.tsx';
import { isAboutAFlag } from '../../exercises/flags/refusals.ts';
import { Notice } from '../../ui/Notice.tsx';

export function EventFlagsPage() {
  const { EventId: eventId, Flags = [], FlagsVersion = 0, TemplateId, abilities } = useEvent();
  const systems = useTemplateSystems(TemplateId);
  const save = useAction(updateEventFlags, {
    failure: 'Failed to update flags',
    success: 'Flags saved',
    onError: isAboutAFlag,
  });
  // It came with a scenario or a bundle that had no template to give.
  const stranded = TemplateId ? undefined : Flags.find(({ Dynamic, Check }) => Dynamic || Check);
  return (
    <Stack>
      {stranded && (
        <Notice tone="warning">
          Nobody can score {stranded.Name} until you choose a template in Settings.
        </Notice>
      )}
      <FlagEditor
        noun="Flag"
        actions={<ImportTasksButton eventId={eventId} />}
        owner={{ eventId }}
        list={{ Flags, FlagsVersion }}
        lacksTemplate={!TemplateId}
        canBeDynamic={abilities.canCreateDynamicFlags}
        systems={systems}
        deletionWarning="Teams lose the points that they scored with a deleted flag."
        onSave={(list) => save.mutateAsync({ eventId, ...list })}
      />
    </Stack>
  );
}

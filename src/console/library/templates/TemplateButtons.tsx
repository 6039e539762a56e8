import { IconRocket, IconTrash } from '@tabler/icons-react';
import { useNavigate } from '@tanstack/react-router';
import { deleteTemplate } from '../../../contract/library/templates/endpoints.ts';
import {
  deleteProblem,
  launchProblem,
  type TemplateSummary,
} from '../../../contract/library/templates/entities.ts';
import { useAction } from '../../api/action.ts';
import { ActionButton, IconButton } from '../../ui/ActionButton.tsx';
import { confirm } from '../../ui/confirm.tsx';

export function LaunchButton({
  id,
  name,
  state,
  primary,
}: Pick<TemplateSummary, 'id' | 'name' | 'state'> & { primary?: boolean }) {
  const navigate = useNavigate();
  return (
    <ActionButton
      {...(primary ? { variant: 'filled' } : { size: 'xs', 'aria-label': `Launch ${name}` })}
      icon={IconRocket}
      disabledReason={launchProblem(state)}
      onClick={() => navigate({ to: '/launch/$templateId', params: { templateId: id } })}
    >
      Launch
    </ActionButton>
  );
}

export function DeleteButton({ id, name, abilities, usedBy, public: isPublic }: TemplateSummary) {
  const remove = useAction(deleteTemplate, {
    failure: 'Failed to delete template',
    success: `Deleted ${name}`,
  });
  return (
    <IconButton
      label={`Delete ${name}`}
      icon={IconTrash}
      disabledReason={
        abilities.canEdit
          ? deleteProblem(isPublic, usedBy)
          : "Only a template's creator and the managers may delete it"
      }
      onClick={() =>
        confirm({
          title: `Delete ${name}?`,
          message:
            'All its versions and documents go. Ranges that were launched from it keep running and can still be reverted.',
          confirmLabel: 'Delete template',
          danger: true,
          onConfirm: () => remove.mutateAsync({ id }),
        })
      }
    />
  );
}

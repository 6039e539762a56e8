import { IconRefresh, IconTemplate } from '@tabler/icons-react';
import type { OutputOf } from '../../../contract/endpoint.ts';
import { previewUpdate, updateRange } from '../../../contract/library/templates/endpoints.ts';
import type { Range } from '../../../contract/ranges/lifecycle/entities.ts';
import { rangeActionProblem } from '../../../contract/ranges/lifecycle/states.ts';
import { counted } from '../../../contract/text.ts';
import { useAction } from '../../api/action.ts';
import { Consequences } from '../../ranges/lifecycle/Consequences.tsx';
import { ActionButton } from '../../ui/ActionButton.tsx';
import { confirm } from '../../ui/confirm.tsx';
import { ButtonLink } from '../../ui/links.tsx';

function Preview({ TemplateName, FromVersion, ToVersion, ...lost }: OutputOf<typeof previewUpdate>) {
  const snapshots = lost.Snapshots > 0 ? [counted(lost.Snapshots, 'snapshot')] : [];
  return (
    <>
      The range starts again from version {ToVersion} of {TemplateName}
      {FromVersion === ToVersion ? ', which it already has.' : `. It has version ${FromVersion} now.`}
      <Consequences
        lines={[
          { label: 'Deleted', tone: 'critical', names: [...lost.Removed, ...snapshots] },
          { label: "Disks replaced by the template's", tone: 'warning', names: lost.Replaced },
          ...lost.Lost.map(({ What, Names }) => ({
            label: `${What}, lost or replaced`,
            tone: 'warning' as const,
            names: Names,
          })),
          { label: 'Added', tone: 'success', names: lost.Added },
        ]}
      />
      Its address, permissions, SSH key and VPN configs stay.
    </>
  );
}

function UpdateRangeButton({ range: { VpcId, Name, State, LaunchInfo } }: { range: Range }) {
  const failure = 'Failed to relaunch range';
  const update = useAction(updateRange, { failure, success: `Updating ${Name}` });
  const preview = useAction(previewUpdate, {
    failure,
    onSuccess: (reply) =>
      confirm({
        title: `Update ${Name}?`,
        message: <Preview {...reply} />,
        confirmLabel: 'Update Range',
        danger: true,
        typeName: Name,
        onConfirm: () => update.mutateAsync({ VpcId, Version: reply.ToVersion }),
      }),
  });
  const noTemplate = LaunchInfo.TemplateName
    ? "This range's template was deleted"
    : 'This range was not launched from a template';
  return (
    <ActionButton
      size="xs"
      icon={IconRefresh}
      loading={preview.isPending}
      disabledReason={LaunchInfo.Template ? rangeActionProblem('edit', State) : noTemplate}
      onClick={() => preview.mutate({ VpcId })}
    >
      Update Range
    </ActionButton>
  );
}

/** For the range's card. */
export const RangeTemplateActions = ({ range }: { range: Range }) => (
  <>
    {range.abilities.canTemplate && (
      <ButtonLink
        to="/labs/$vpcId/settings/template"
        params={{ vpcId: range.VpcId }}
        variant="default"
        size="xs"
        leftSection={<IconTemplate size={15} />}
      >
        Template
      </ButtonLink>
    )}
    {range.abilities.canRelaunch && <UpdateRangeButton range={range} />}
  </>
);

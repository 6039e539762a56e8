import { IconRefresh } from '@tabler/icons-react';
import { retryRange } from '../../../contract/ranges/lifecycle/endpoints.ts';
import type { RangeSummary } from '../../../contract/ranges/lifecycle/entities.ts';
import type { System } from '../../../contract/ranges/systems/entities.ts';
import { useAction } from '../../api/action.ts';
import { ActionButton } from '../../ui/ActionButton.tsx';

/** Tries again what failed in one system, or in the whole range. */
export function RetryButton({ range, system }: { range: RangeSummary; system?: System }) {
  const { Name } = system ?? range;
  const retry = useAction(retryRange, { failure: `Failed to retry ${Name}`, success: `Retrying ${Name}` });
  return (
    <ActionButton
      size="xs"
      icon={IconRefresh}
      aria-label={`Retry ${Name}`}
      loading={retry.isPending}
      disabledReason={range.abilities.canView ? undefined : 'Ask someone who runs this range to retry it'}
      onClick={() => retry.mutate({ VpcId: range.VpcId, InstanceId: system?.InstanceId })}
    >
      Retry
    </ActionButton>
  );
}

import { Group, Text, Title } from '@mantine/core';
import type { RangeSummary } from '../../../contract/ranges/lifecycle/entities.ts';
import { counted } from '../../../contract/text.ts';
import { useUser } from '../../api/user.ts';
import { Copyable } from '../../ui/Copyable.tsx';
import { ButtonLink, TextLink } from '../../ui/links.tsx';
import { RangePower } from './RangePower.tsx';
import { RangeStatus } from './RangeStatus.tsx';
import { sizeInWords, typeLabelOf } from './wording.ts';
import classes from './RangeTile.module.css';

/** A range in the list. */
export function RangeTile({ range }: { range: RangeSummary }) {
  const { hasResourceLimits } = useUser().Customer;
  const { Name, resources } = range;
  const page = { to: '/labs/$vpcId', params: { vpcId: range.VpcId } } as const;
  const manageable = range.State !== 'Creating Network';

  return (
    <article aria-label={Name} className={classes.tile}>
      <div className={classes.body}>
        <Group justify="space-between" align="flex-start" wrap="nowrap">
          <Title order={2}>
            {manageable ? (
              <TextLink {...page} c="inherit">
                {Name}
              </TextLink>
            ) : (
              Name
            )}
          </Title>
          <RangeStatus range={range} />
        </Group>
        <Text c={range.Failure ? 'var(--tone-critical)' : 'dimmed'} lineClamp={2} mb="auto">
          {range.Failure ?? range.Description}
        </Text>
        <Group gap="2px 16px" fz="xs" c="dimmed" mt={6}>
          <Copyable>{range.VpcCidr}</Copyable>
          <span>{counted(range.SystemCount, 'system')}</span>
          {typeLabelOf(range) && <span>{typeLabelOf(range)}</span>}
          {hasResourceLimits && !range.TeamSim && (
            <span>{sizeInWords(resources.vCPU.usage, resources.RAM.usage)}</span>
          )}
        </Group>
      </div>
      <div className={classes.actions}>
        <RangePower range={range} />
        {manageable && (
          <ButtonLink {...page} variant="default" size="xs" ml="auto">
            Manage
          </ButtonLink>
        )}
      </div>
    </article>
  );
}

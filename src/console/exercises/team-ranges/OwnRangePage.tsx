import { Loader, Stack, Text } from '@mantine/core';
import { IconPlayerPlay, IconServer } from '@tabler/icons-react';
import { launchTeamRange } from '../../../contract/exercises/team-ranges/endpoints.ts';
import { NO_TEMPLATE, whyNotSelfLaunch } from '../../../contract/exercises/team-ranges/states.ts';
import type { Range } from '../../../contract/ranges/lifecycle/entities.ts';
import { useAction } from '../../api/action.ts';
import { HostProblems } from '../../hosts/hosting/HostProblems.tsx';
import { AppsPanel } from '../../ranges/apps/AppsPanel.tsx';
import { ActionButton } from '../../ui/ActionButton.tsx';
import { useClock } from '../../ui/clock.ts';
import { EmptyState } from '../../ui/EmptyState.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { useClockSkew } from '../events/event-clock.ts';
import { useEvent } from '../events/queries.ts';
import { OwnSystems } from './OwnSystems.tsx';
import { isLaunched, type OwnRange, useOwnRange } from './queries.ts';

function useLaunch({ SelfLaunch = false }: OwnRange) {
  const event = useEvent();
  const skew = useClockSkew();
  const refusal = useClock((now) => whyNotSelfLaunch(event, SelfLaunch, now + skew) ?? '');
  const launch = useAction(launchTeamRange, { failure: 'Failed to launch lab' });
  return { refusal, loading: launch.isPending, onClick: () => launch.mutate({ teamId: event.TeamId }) };
}

const Launching = () => (
  <Panel>
    <Stack component="output" align="center" gap={4} py={56} ta="center">
      <Loader size="sm" mb={8} />
      <Text span fw={600} size="md">
        Launching your range...
      </Text>
      <Text span c="dimmed">
        Read the brief meanwhile. This page follows by itself.
      </Text>
    </Stack>
  </Panel>
);

function NotLaunched({ own }: { own: OwnRange }) {
  const { refusal, ...launch } = useLaunch(own);
  if (own.Pending || launch.loading) return <Launching />;
  const obstacle = own.HasTemplate ? refusal : NO_TEMPLATE;
  const button = (
    <ActionButton variant="filled" icon={IconPlayerPlay} {...launch}>
      Launch
    </ActionButton>
  );
  return (
    <Panel>
      {obstacle ? (
        <EmptyState icon={IconServer} title="Your team has no range">
          {obstacle}
        </EmptyState>
      ) : (
        <EmptyState icon={IconServer} title="Ready to get started? Launch your range now" action={button}>
          {own.Failure ?? 'Your whole team shares it, and no other team can reach it.'}
        </EmptyState>
      )}
    </Panel>
  );
}

/** What is off or has failed comes back the way that it first came. */
function Trouble({ range }: { range: Range }) {
  const { refusal, ...launch } = useLaunch(range);
  const failed = range.State === 'Failed' || range.Systems.some(({ State }) => State === 'launch failed');
  const off =
    range.State === 'Stopped' ||
    range.Systems.some(({ State }) => State === 'stopped' || State === 'terminated');
  if (range.Systems.some(({ State, AdminBox }) => State === 'terminated' && !AdminBox))
    return (
      <Notice tone="critical">
        A system in your range was terminated in AWS. The event's manager can bring it back.
      </Notice>
    );
  if (!failed && !off) return null;
  const button = (
    <ActionButton size="xs" icon={IconPlayerPlay} {...launch}>
      {failed ? 'Retry' : 'Start'}
    </ActionButton>
  );
  return (
    <Notice tone={failed ? 'critical' : 'warning'} action={!refusal && button}>
      {failed ? 'Your range failed to launch.' : 'Systems in your range are off.'}
      {refusal && " The event's manager can bring them up."}
    </Notice>
  );
}

export function OwnRangePage() {
  const own = useOwnRange();
  if (!isLaunched(own)) return <NotLaunched own={own} />;
  const launching = own.State === 'Creating Network' || own.State === 'launching systems';
  return (
    <Stack>
      <HostProblems hosts={[own.Host]} />
      {launching ? (
        <Launching />
      ) : (
        <>
          <Trouble range={own} />
          <OwnSystems range={own} />
          <AppsPanel range={own} />
        </>
      )}
    </Stack>
  );
}

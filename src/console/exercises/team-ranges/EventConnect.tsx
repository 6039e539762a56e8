import { IconTerminal2 } from '@tabler/icons-react';
import { useNavigate } from '@tanstack/react-router';
import type { Range } from '../../../contract/ranges/lifecycle/entities.ts';
import type { System } from '../../../contract/ranges/systems/entities.ts';
import { connectProblem } from '../../../contract/ranges/systems/states.ts';
import { ConnectButton } from '../../ranges/systems/ConnectButton.tsx';
import { ActionButton } from '../../ui/ActionButton.tsx';
import { ButtonLink } from '../../ui/links.tsx';
import { useEventStatus } from '../events/event-clock.ts';
import { useEvent } from '../events/queries.ts';
import { useDockedSystem } from './docked-system.ts';
import { isLaunched, useOwnRange } from './queries.ts';

/** A shell opens beside the tasks. A desktop needs the room, and gets a window of its own. */
export function EventConnect({ range, system, main }: { range: Range; system: System; main?: boolean }) {
  const eventId = useEvent().EventId;
  const { dock } = useDockedSystem();
  const navigate = useNavigate();
  if (system.ConsoleProtocol !== 'SSH') return <ConnectButton range={range} system={system} primary={main} />;

  function connect() {
    dock(system.InstanceId);
    void navigate({ to: '/events/p/$eventId/tasks', params: { eventId } });
  }
  return (
    <ActionButton
      size={main ? 'sm' : 'xs'}
      variant={main ? 'filled' : 'default'}
      icon={IconTerminal2}
      loading={system.State === 'configuring'}
      disabledReason={connectProblem(system, range.AdminBoxOn)}
      onClick={connect}
    >
      {main ? 'Connect' : 'Connect via SSH'}
    </ActionButton>
  );
}

/** The participant's next step with their range, on every tab. */
export function MainAction() {
  const own = useOwnRange();
  const eventId = useEvent().EventId;
  const running = useEventStatus() === 'Running';
  const { id: docked } = useDockedSystem();

  if (isLaunched(own)) {
    const system = own.Systems.find(({ InstanceId }) => InstanceId === own.ParticipantInstanceId);
    return system && system.InstanceId !== docked && <EventConnect range={own} system={system} main />;
  }
  if (!running || !own.HasTemplate || !own.SelfLaunch || !own.TeamName) return null;
  return (
    <ButtonLink to="/events/p/$eventId/systems" params={{ eventId }} activeProps={{ display: 'none' }}>
      Get started
    </ButtonLink>
  );
}

// `tiltyard events ranges`: every team's range at once.
import { setTimeout as sleep } from 'node:timers/promises';
import { Argument } from 'commander';
import { actOnTeamRanges, listTeamRanges } from '../../contract/exercises/team-ranges/endpoints.ts';
import {
  type TeamRange,
  teamRangeAction,
  type TeamRangeAction,
  type TeamRangeState,
} from '../../contract/exercises/team-ranges/entities.ts';
import { counted } from '../../contract/text.ts';
import { agreed, allPages, clientCommand, type Output, report, table, YES } from '../client-command.ts';
import { EXIT } from '../exit-codes.ts';
import { NO_WAIT } from '../follow.ts';
import { findEvent } from '../named.ts';
import { openRemote, type Remote } from '../remote.ts';
import { printable } from '../terminal.ts';
import { showProgress } from '../upload.ts';

const POLL_MS = 1000;

const BUSY: TeamRangeState[] = ['Queued', 'Launching', 'Planting flags', 'Stopping', 'Deleting'];

const teamsOf = ({ call }: Remote, eventId: string) =>
  allPages(
    (paging) => call(listTeamRanges, { eventId, ...paging }),
    ({ Teams }) => Teams,
  );

const listed = (teams: TeamRange[]) =>
  table(
    teams,
    {
      team: (each) => each.Name,
      state: ({ State, Failure }) => (Failure ? `${State}: ${Failure}` : State),
      range: (each) => each.VpcId,
    },
    'It has no teams.',
  );

async function untilSettled({ call }: Remote, eventId: string) {
  for (;;) {
    const { Counts } = await call(listTeamRanges, { eventId, pageSize: 1 });
    const busy = BUSY.filter((state) => Counts[state] > 0);
    showProgress(busy.map((state) => `${state}: ${Counts[state]}`).join(', '));
    if (busy.length === 0) return;
    await sleep(POLL_MS);
  }
}

export const eventRangesCommand = clientCommand(
  'ranges',
  "list the teams' ranges, or act on all of them",
  'events ranges Finals launch',
  'events ranges Finals',
)
  .argument('<event>', 'its name or id')
  .addArgument(new Argument('[action]', 'what to do').choices(teamRangeAction.options))
  .option(...YES)
  .option(...NO_WAIT)
  .action(
    async (
      wanted: string,
      action: TeamRangeAction | undefined,
      flags: Output & { yes?: boolean; wait: boolean },
    ) => {
      const remote = openRemote();
      const { EventId: eventId, Name } = await findEvent(remote, wanted);
      if (!action) {
        const Teams = await teamsOf(remote, eventId);
        return report(flags, { Teams }, listed(Teams));
      }
      if (action === 'reset' || action === 'delete')
        await agreed(flags, `This loses every team's work in ${Name}.`);
      const outcome = await remote.call(actOnTeamRanges, { eventId, action });
      if (flags.wait) await untilSettled(remote, eventId);
      const Teams = await teamsOf(remote, eventId);
      const failed = flags.wait && Teams.some(({ State }) => State === 'Failed');
      if (failed || outcome.Refused.length > 0) process.exitCode = EXIT.failed;
      const lines = [
        listed(Teams),
        ...outcome.Refused.map((each) => printable(`${each.Name} was refused: ${each.Reason}`)),
        `Asked to ${action} for ${counted(outcome.Started, 'team')}.`,
      ];
      return report(flags, { ...outcome, Teams }, lines.join('\n'));
    },
  );

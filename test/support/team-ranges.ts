import type { Client } from '../../src/contract/client.ts';
import type { InputOf } from '../../src/contract/endpoint.ts';
import { actOnTeamRanges, listTeamRanges } from '../../src/contract/exercises/team-ranges/endpoints.ts';
import type { TeamRangeAction, TeamRangeState } from '../../src/contract/exercises/team-ranges/entities.ts';
import { anEvent, TARGET } from './events.ts';
import type { TestServer } from './server.ts';
import { until } from './waiting.ts';

export { TARGET };

export const dynamicFlag = (Name: string, Script: string, config = {}) => ({
  Name,
  Dynamic: true,
  DynamicConfig: { System: TARGET, ScriptType: 'SSH', Script, ...config },
});

/** A manager's hold on the ranges of an event. */
export function teamRangesOf(call: Client, eventId: string) {
  const list = (input: Partial<InputOf<typeof listTeamRanges>> = {}) =>
    call(listTeamRanges, { eventId, ...input });
  return {
    list,
    act: (action: TeamRangeAction, teamId?: string) => call(actOnTeamRanges, { eventId, action, teamId }),

    /** The teams by name, once they are in these states. */
    async reach(...states: TeamRangeState[]) {
      let last;
      const probe = async () => {
        last = (await list()).Teams;
        return last.map(({ State }) => State).join() === states.join() && last;
      };
      const teams = await until('the teams are in their states', probe).catch(() => undefined);
      if (!teams) throw new Error(`Expected ${states.join()}, got ${JSON.stringify(last)}`);
      return teams;
    },
  };
}

/** An event whose template has an Attacker system and a target. */
export async function anEventWithRanges(server: TestServer, options?: Parameters<typeof anEvent>[1]) {
  const event = await anEvent(server, { ...options, template: true });
  return { ...event, source: event.source!, ...teamRangesOf(event.manager.call, event.eventId) };
}

// Plays random events on a real database, and after every step holds the standings against a naive recomputation.
// Calls over HTTP would take most of its time, so submissions and those readings skip that. A game's last reading does not.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { anEvent } from '../../../../test/support/events.ts';
import { type Deed, naivePrice, naiveStandings } from '../../../../test/support/naive-standings.ts';
import { useTestServer } from '../../../../test/support/server.ts';
import { updateEventFlags } from '../../../contract/exercises/events/endpoints.ts';
import { moveParticipant, renameTeam } from '../../../contract/exercises/events/teams.ts';
import * as control from '../../../contract/exercises/scoring/control.ts';
import { getScoreboard, getScores, revealHint } from '../../../contract/exercises/scoring/endpoints.ts';
import { insertTeam, join } from '../model/teams.ts';
import { boardReply } from './board.ts';
import { changeEvent } from './change.ts';
import { teamFlagValues } from './load.ts';
import { recordCheckSolve, recordRounds } from './record.ts';
import { submit } from './submit.ts';
import { viewOf } from './view.ts';

const server = useTestServer();

const TEAMS = ['c', 'a', 'b'];
const PLAYERS = 4;
const HINT_COSTS = [5, 10];

const PLANTING = { System: '10.10.0.10', ScriptType: 'SSH', Script: 'echo {{FLAG}}' };
/** One flag for each way to score, with the texts that answer it. */
const SHAPES = [
  { texts: ['É', 'é'], CorrectAnswers: ['é'], IgnoreCase: true },
  { texts: ['no 1', 'no 22'], CorrectAnswers: [String.raw`no \d+`], Regex: true, needs: 0 },
  { texts: ['left', 'right'], CorrectAnswers: ['left', 'right'], RequireAll: true },
  { Dynamic: true, DynamicConfig: PLANTING },
  { Kind: 'check' },
  { Kind: 'rounds' },
] as any[];
const [DYNAMIC, CHECK, ROUNDS] = [3, 4, 5];

const below = (count: number) => fc.nat(count - 1);
const [team, player, flag] = [below(TEAMS.length), below(PLAYERS), below(SHAPES.length)];
// Few values, so that ties are common.
const value = fc.constantFrom(0, 10, 10, 20);
const rules = fc.record({
  Value: value,
  FirstSolveBonus: fc.constantFrom(0, 10),
  Decay: fc.constantFrom(
    undefined,
    { Function: 'linear', Rate: 10, Minimum: 0 },
    { Function: 'parabolic', Rate: 2, Minimum: 0 },
  ),
});

const stepOf = (weight: number, kind: string, fields = {}) => ({
  weight,
  arbitrary: fc.record({ kind: fc.constant(kind), ...fields }),
});
const step = fc.oneof(
  stepOf(22, 'submit', { player, flag: below(DYNAMIC + 1), text: below(2) }),
  stepOf(4, 'hint', { player, flag, index: below(2) }),
  stepOf(3, 'check', { team }),
  stepOf(6, 'round', { team, outcome: fc.constantFrom('passed', 'passed', 'failed', 'void') }),
  stepOf(3, 'award', { team, points: fc.constantFrom(10, -10) }),
  stepOf(1, 'withdraw'),
  stepOf(3, 'grant', { team, flag: below(ROUNDS) }),
  stepOf(2, 'revoke', { nth: below(4) }),
  stepOf(2, 'hide', { team }),
  stepOf(3, 'freeze'),
  stepOf(1, 'pause'),
  stepOf(2, 'revalue', { flag, value }),
  stepOf(1, 'conceal', { flag }),
  stepOf(1, 'move', { player, team }),
  stepOf(1, 'delete', { flag }),
  stepOf(1, 'rename', { team }),
  stepOf(2, 'forget'),
);

const rowsOf = ({ Scores }: any) =>
  Scores.filter(({ Rank }: any) => Rank).map(({ Rank, Name, Points, Datapoints }: any) => ({
    Rank,
    Name,
    Points,
    totals: Datapoints.map(({ y }: any) => y),
  }));

/** An event on the server beside its naive twin, and the steps that change both. */
async function aGame(manager: any, users: any[], firstRules: any[]) {
  const first = SHAPES.map(({ needs, ...shape }, n) => ({
    Kind: 'answer',
    ...shape,
    ...(n === ROUNDS ? { Value: firstRules[n].Value } : firstRules[n]),
    FlagId: String(n),
    Name: `Flag ${n}`,
    Prerequisites: needs === undefined ? [] : [String(needs)],
    Hint: 'A nudge',
    HintCost: HINT_COSTS[0],
    FurtherHints: [{ Text: 'A shove', Cost: HINT_COSTS[1] }],
  }));
  const event = await anEvent(server, { manager, flags: first });
  const { eventId } = event;
  const { services } = server;
  const teamIds: string[] = [];
  const teamOf = users.map((_, n) => n % TEAMS.length);
  await changeEvent(services, eventId, async (tx) => {
    for (const [n, name] of TEAMS.entries()) {
      const row = await insertTeam(tx, eventId, name);
      teamIds.push(row.id);
      for (const { userId: id, email } of users.filter((_, who) => teamOf[who] === n))
        await join(tx, eventId, { id, email }, row);
    }
  });
  const planted = await Promise.all(
    teamIds.map(async (id) => [...(await teamFlagValues(services, { id, eventId })).values()][0]!),
  );
  const current = async () => (await services.contests.get(eventId))!;

  const flags = new Map<number, any>(event.Flags.entries());
  const teams = TEAMS.map((name) => ({ name, hidden: false }));
  const history: (Deed | undefined)[] = [];
  const model = { teams, flags, history };
  const lastJudged = new Map<number, string>();
  const state = { frozen: undefined as typeof model | undefined, pausedFor: 0 };

  const ids = (by: number, n: number) => ({ eventId, teamId: teamIds[by]!, flagId: event.Flags[n]!.FlagId });
  const did = (wanted: object) =>
    history.some((deed: any) => deed && Object.entries(wanted).every(([key, it]) => deed[key] === it));
  const solved = (by: number, n: number) => did({ kind: 'solve', team: by, flag: n });
  function isOpen(by: number, n: number) {
    const { needs } = SHAPES[n];
    const locked = flags.has(needs) && !solved(by, needs) && !solved(by, n);
    return flags.has(n) && !flags.get(n).Hidden && !locked && state.pausedFor === 0;
  }
  const solve = (by: number, n: number) =>
    solved(by, n) || history.push({ kind: 'solve', team: by, flag: n });
  const refused = (error: any) => expect(['wrong_state', 'not_found']).toContain(error.code);
  function saveFlags() {
    if (!flags.has(0) && flags.has(1)) flags.get(1).Prerequisites = [];
    return manager.call(updateEventFlags, { eventId, flags: [...flags.values()] });
  }
  const change = (n: number, fields: object) => flags.has(n) && flags.set(n, { ...flags.get(n), ...fields });

  const steps: Record<string, (next: any) => unknown> = {
    async submit({ player: who, flag: n, text }) {
      const by = teamOf[who]!;
      // The second text of a dynamic flag is the next team's.
      const typed = SHAPES[n].texts?.[text] ?? planted[(by + text) % TEAMS.length];
      await submit(services, await current(), {
        userId: users[who].userId,
        text: typed,
        at: services.now(),
      }).catch(refused);
      if (!isOpen(by, n) || solved(by, n) || (n === DYNAMIC && text === 1)) return;
      if (SHAPES[n].RequireAll && !did({ kind: 'part', team: by, flag: n, part: 1 - text }))
        history.push({ kind: 'part', team: by, flag: n, part: text });
      else solve(by, n);
    },
    async hint({ player: who, flag: n, index }) {
      const hint = { kind: 'hint' as const, team: teamOf[who]!, flag: n, index };
      await users[who].call(revealHint, { ...ids(hint.team, n), index }).catch(refused);
      if (isOpen(hint.team, n) && !did(hint))
        history.push({ ...hint, cost: solved(hint.team, n) ? 0 : HINT_COSTS[index]! });
    },
    async check({ team: by }) {
      await recordCheckSolve(services, eventId, ids(by, CHECK));
      if (isOpen(by, CHECK)) solve(by, CHECK);
    },
    async round({ team: by, outcome }) {
      const result = { ...ids(by, ROUNDS), round: history.push(undefined), outcome, at: services.now() };
      await recordRounds(services, eventId, [result, result]);
      if (!isOpen(by, ROUNDS)) return;
      if (outcome !== 'void') lastJudged.set(by, outcome);
      if (lastJudged.get(by) === 'passed')
        history.push({ kind: 'round', team: by, flag: ROUNDS, points: flags.get(ROUNDS).Value });
    },
    async award({ team: by, points }) {
      const { AwardId } = await manager.call(control.giveAward, { ...ids(by, 0), points, reason: 'Because' });
      history.push({ kind: 'award', team: by, points, id: AwardId });
    },
    async withdraw() {
      const at = history.findIndex((deed) => deed?.kind === 'award');
      if (at === -1) return;
      await manager.call(control.deleteAward, { eventId, awardId: (history[at] as any).id });
      history[at] = undefined;
    },
    async grant({ team: by, flag: n }) {
      await manager.call(control.grantSolve, ids(by, n)).catch(refused);
      if (flags.has(n)) solve(by, n);
    },
    async revoke({ nth }) {
      const gone: any = history.filter((deed) => deed?.kind === 'solve')[nth];
      if (!gone) return;
      await manager.call(control.revokeSolve, ids(gone.team, gone.flag));
      for (const [at, deed] of (history as any[]).entries())
        if (deed?.kind !== 'hint' && deed?.team === gone.team && deed.flag === gone.flag)
          history[at] = undefined;
    },
    hide: ({ team: by }) =>
      manager.call(control.hideTeam, { ...ids(by, 0), hidden: (teams[by]!.hidden = !teams[by]!.hidden) }),
    freeze() {
      state.frozen = state.frozen ? undefined : structuredClone(model);
      return manager.call(state.frozen ? control.freezeScores : control.revealScores, { eventId });
    },
    async freezeAgain() {
      await manager.call(control.freezeScores, { eventId });
      const at = new Date(services.now().getTime() + 60_000).toISOString();
      await expect(manager.call(control.freezeScores, { eventId, at })).rejects.toThrow('Reveal them first');
    },
    wait: () => server.advanceClock(60_000),
    pause() {
      state.pausedFor = 5;
      return manager.call(control.pauseEvent, { eventId });
    },
    revalue: ({ flag: n, value: Value }) => (change(n, { Value }), saveFlags()),
    conceal: ({ flag: n }) => (change(n, { Hidden: !flags.get(n)?.Hidden }), saveFlags()),
    delete: ({ flag: n }) => (flags.delete(n), saveFlags()),
    move: ({ player: who, team: to }) =>
      manager.call(moveParticipant, { ...ids((teamOf[who] = to), 0), userId: users[who].userId }),
    rename: ({ team: by }) =>
      manager.call(renameTeam, { ...ids(by, 0), name: (teams[by]!.name = `z${teams[by]!.name}`) }),
    forget: () => services.contests.invalidate(eventId),
  };

  async function play(next: any) {
    server.advanceClock(10);
    await steps[next.kind]!(next);
    if (state.pausedFor > 0 && (state.pausedFor -= 1) === 0)
      await manager.call(control.resumeEvent, { eventId, extend: true });
  }

  async function readDirectly() {
    const [contest, now] = [await current(), services.now()];
    function scores(admin: boolean, userId: string) {
      const view = viewOf(contest, { admin, now, team: contest.teamOfUser.get(userId) });
      return { Scores: view.search('').map(view.scoreOf), Flags: view.tasks({ described: true }) };
    }
    return [
      scores(true, manager.userId),
      scores(false, users[0].userId),
      JSON.parse(String(boardReply(contest, now))),
    ];
  }

  const readOverHttp = () =>
    Promise.all([
      event.scores(),
      users[0].call(getScores, { eventId }),
      server.anonymous(getScoreboard, { eventId }),
    ]);

  function check([managers, ours, board]: any[]) {
    const shown = state.frozen ?? model;
    expect(rowsOf(managers)).toEqual(naiveStandings(model));
    expect(rowsOf(board)).toEqual(naiveStandings(shown));
    expect(rowsOf(ours)).toEqual(naiveStandings(shown));

    const visible = [...flags.keys()].filter((n) => !flags.get(n).Hidden);
    const ticked = (n: number) => solved(teamOf[0]!, n) || did({ kind: 'round', team: teamOf[0], flag: n });
    expect(ours.Flags).toMatchObject(visible.map((n) => ({ ...naivePrice(shown, n), Submitted: ticked(n) })));
  }

  return async (all: any[]) => {
    for (const next of all) {
      await play(next);
      check(await readDirectly());
    }
    check(await readOverHttp());
  };
}

test('the standings are those of a naive recomputation, after any history', async () => {
  const manager = await server.addUser({ isManager: true });
  const users = await Promise.all(
    Array.from({ length: PLAYERS }, () => server.addUser({ organisationId: manager.organisationId })),
  );
  const property = fc.asyncProperty(
    fc.array(rules, { minLength: SHAPES.length, maxLength: SHAPES.length }),
    fc.array(step, { minLength: 30, maxLength: 45 }),
    async (firstRules, steps) => {
      const playThrough = await aGame(manager, users, firstRules);
      await playThrough(steps);
    },
  );
  // Neither a second freeze nor the end of a pause thaws the board.
  const noThaw = ['pause', 'wait', 'freeze', 'award', 'freezeAgain', 'award'].map((kind) => ({
    kind,
    team: 0,
    points: 10,
  }));
  const plain = SHAPES.map(() => ({ Value: 10, FirstSolveBonus: 0, Decay: undefined }));
  await fc.assert(property, { numRuns: 16, endOnFailure: true, examples: [[plain, noThaw] as any] });
}, 180_000);

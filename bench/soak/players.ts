import { randomInt, randomUUID } from 'node:crypto';
import { streamChanges } from '../../src/contract/changes.ts';
import { createClient } from '../../src/contract/client.ts';
import { toRequest } from '../../src/contract/endpoint.ts';
import { getScores, submitFlag } from '../../src/contract/exercises/scoring/endpoints.ts';
import { messageOf } from '../../src/os/errors.ts';
import { answerOf, FLAGS, POINTS, type Team } from './event.ts';
import { pause, type Run } from './tally.ts';

const THINKING_MS = 30_000;

/** Holds the stream of changes open to the end, as the console does. */
async function listen({ installation, tally, ending }: Run, token: string) {
  try {
    const response = await fetch(installation.url + toRequest(streamChanges, {}).url, {
      headers: { authorization: `Bearer ${token}` },
      signal: ending,
    });
    await response.body!.pipeTo(new WritableStream());
    throw new Error(`It ended early, with status ${response.status}`);
  } catch (error) {
    if (!ending.aborted) tally.errors.push(`A stream of changes: ${messageOf(error)}`);
  }
}

/** Submits twice a minute, one time in five a right answer, and then looks at the standings. */
export async function play(run: Run, team: Team, token: string) {
  const {
    installation,
    event: { eventId },
    tally,
  } = run;
  const call = createClient({ baseUrl: installation.url, token });

  async function submit() {
    const right = randomInt(5) === 0;
    const flag = right ? answerOf(randomInt(FLAGS)) : randomUUID();
    const { FlagStatus } = await call(submitFlag, { eventId, flag });
    const expected = right ? ['duplicate', ...(team.solved.has(flag) ? [] : ['new'])] : ['incorrect'];
    if (!expected.includes(FlagStatus)) throw new Error(`${flag} was judged ${FlagStatus}`);
    if (FlagStatus === 'new') team.solved.add(flag);
  }

  await pause(run, THINKING_MS / 6);
  const listening = listen(run, token);
  while (await pause(run, THINKING_MS)) {
    await tally.attempt('A submission', submit);
    await tally.attempt('Reading the standings', () => call(getScores, { eventId }));
  }
  await listening;
}

export async function checkScores({ installation, event: { eventId, teams } }: Run) {
  for (const { TeamId, solved } of teams) {
    const { Chart } = await installation.call(getScores, { eventId, teamIds: TeamId });
    const points = Chart.find((score) => score.TeamId === TeamId)?.Points;
    if (points !== solved.size * POINTS) throw new Error(`${TeamId} has ${points} for ${solved.size} solves`);
  }
}

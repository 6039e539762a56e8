// Teams that submit flags through every fault, and the model of what they were told.
import { expect } from 'vitest';
import { type Client, createClient } from '../../src/contract/client.ts';
import { createEvent, updateEvent, updateEventFlags } from '../../src/contract/exercises/events/endpoints.ts';
import { joinEvent, setJoinLink } from '../../src/contract/exercises/events/joining.ts';
import { listSubmissions } from '../../src/contract/exercises/scoring/control.ts';
import { getScores, submitFlag } from '../../src/contract/exercises/scoring/endpoints.ts';
import { OPERATOR } from '../support/installation.ts';
import { agrees, type Answer, answerTo } from './requests.ts';
import type { Rig } from './rig.ts';

const TEAMS = 3;
const POINTS = 10;
const HOUR_MS = 3_600_000;

interface Submission {
  /** As the log shows it: the team, and the flag's name or the wrong text. */
  entry: string;
  answer: Answer<unknown>;
}

/** Each team has one flag to solve in each round. */
export async function startPlayers({ call, url }: Rig, rounds: number) {
  const [start, end] = [-1, 24].map((hours) => new Date(Date.now() + hours * HOUR_MS).toISOString());
  const { EventId: eventId } = await call(createEvent, { name: 'Faults', start: start!, end: end! });
  await call(updateEvent, { eventId, guessLimit: 1000 });
  const flags = Array.from({ length: rounds }, (_, n) => ({
    Name: `flag ${n}`,
    Value: POINTS,
    CorrectAnswers: [`answer ${n}`],
  }));
  await call(updateEventFlags, { eventId, flags });
  const { JoinCode } = await call(setJoinLink, { eventId, enabled: true, teamSizeLimit: 2 });

  const teams: { name: string; call: Client }[] = [];
  for (let n = 0; n < TEAMS; n += 1) {
    const name = `Team ${n}`;
    const account = { name, email: `player${n}@example.test`, password: OPERATOR.password };
    const { token } = await createClient({ baseUrl: url })(joinEvent, {
      code: JoinCode!,
      teamName: name,
      account,
    });
    teams.push({ name, call: createClient({ baseUrl: url, token }) });
  }

  let unchecked: Submission[] = [];
  const stored: string[] = [];

  async function submit(team: (typeof teams)[number], flag: string, shownAs = flag) {
    const answer = await answerTo(team.call(submitFlag, { eventId, flag }));
    if (answer.reply) expect(answer.reply.FlagStatus).toBe(shownAs === flag ? 'incorrect' : 'new');
    unchecked.push({ entry: `${team.name}: ${shownAs}`, answer });
    return answer;
  }

  async function log(page: number) {
    const { Submissions, pagination } = await call(listSubmissions, { eventId, page, pageSize: 200 });
    const entries = Submissions.map(({ TeamName, Text, FlagName }) => `${TeamName}: ${Text ?? FlagName}`);
    return { entries, ...pagination };
  }

  return {
    /** Every team sends two wrong texts, its flag and two more, each as soon as the last is answered. */
    async play(round: number) {
      const turns = teams.map(async (team) => {
        const answers = [];
        for (let n = 0; n < 5; n += 1) {
          const texts = n === 2 ? [`answer ${round}`, `flag ${round}`] : [`guess ${round}.${n}`];
          answers.push(await submit(team, texts[0]!, texts[1]));
        }
        return answers;
      });
      return (await Promise.all(turns)).flat();
    },

    /** The log holds what was acknowledged and nothing that was refused, and the standings follow the log. */
    async check() {
      const [{ entries, total }, { Scores }] = [await log(1), await call(getScores, { eventId })];
      expect(unchecked.filter(({ entry, answer }) => !agrees(answer, entries.includes(entry)))).toEqual([]);
      stored.push(...unchecked.map(({ entry }) => entry).filter((entry) => entries.includes(entry)));
      unchecked = [];
      expect(total).toBe(stored.length);
      for (const { name } of teams) {
        const solves = stored.filter((entry) => entry.startsWith(`${name}: flag`));
        expect(Scores.find(({ Name }) => Name === name)?.Points, name).toBe(solves.length * POINTS);
      }
    },

    async checkWholeLog() {
      const found: string[] = [];
      for (let page = 1; page <= Math.ceil(stored.length / 200); page += 1)
        found.push(...(await log(page)).entries);
      expect(found.toSorted()).toEqual(stored.toSorted());
      return found.length;
    },
  };
}

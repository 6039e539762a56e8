// Someone who has at most one range and asks for one thing in each round, and the model of what they were told.
import { expect } from 'vitest';
import type { Client } from '../../src/contract/client.ts';
import {
  deleteRange,
  getRange,
  launchRange,
  listRanges,
} from '../../src/contract/ranges/lifecycle/endpoints.ts';
import { listOperations } from '../../src/contract/ranges/operations/endpoints.ts';
import {
  deleteFullSnapshot,
  revertToSnapshot,
  takeSnapshot,
} from '../../src/contract/ranges/snapshots/endpoints.ts';
import { ORIGINAL } from '../../src/contract/ranges/snapshots/entities.ts';
import { execCommand } from '../../src/contract/ranges/systems/endpoints.ts';
import { agrees, type Answer, answerTo } from './requests.ts';
import { eventually } from './rest.ts';

export type Work = 'launch' | 'write' | 'snapshot' | 'revert' | 'delete';

/** For each system by name, its files as `cksum` lists them. */
type Files = Record<string, string[]>;

interface Model {
  id: string;
  systems: { id: string; name: string }[];
  files: Files;
  snapshots: Map<string, Files>;
}

export interface Source {
  templateId: string;
  files: Files;
}

export interface Attempt {
  work: Work;
  answer: Answer<object>;
  /** Once all is at rest: holds what is there against the answer, and brings the model up to date. */
  resolve(): Promise<void>;
}

const FOLDER = '/srv/kept';
const MAX_SNAPSHOTS = 3;

/** Its output says that the file is on disk, and what it holds. */
export const writing = (name: string, kilobytes: number) =>
  `mkdir -p ${FOLDER} && cd ${FOLDER} && head -c ${kilobytes}K /dev/urandom >${name} && sync ${name} . && cksum ${name}`;

export function createBuilder(call: Client, name: string, source: Source, { keepsRange = false } = {}) {
  let model: Model | undefined;
  let count = 0;
  /** Files whose writing was not acknowledged. They may be there or not, whole or in part. */
  const doubtful = new Set<string>();
  const fresh = (what: string) => `${what}-${name}-${(count += 1)}`;

  async function run(VpcId: string, InstanceId: string, Command: string) {
    const { ExitCode, Stdout, Stderr } = await call(execCommand, { VpcId, InstanceId, Command, Timeout: 60 });
    if (ExitCode !== 0) throw new Error(`\`${Command}\` ended with ${ExitCode}: ${Stderr}`);
    return Stdout.trim().split('\n');
  }

  /** Runs `first`, writes a file, and gives what `first` printed. */
  async function write(range: Model, system: Model['systems'][number], kilobytes: number, first = 'true') {
    const file = fresh('file');
    doubtful.add(file);
    const lines = await run(range.id, system.id, `${first} && ${writing(file, kilobytes)}`);
    doubtful.delete(file);
    range.files = { ...range.files, [system.name]: [...range.files[system.name]!, lines.pop()!] };
    return lines;
  }

  const findRange = async (named: string) =>
    (await call(listRanges, {})).labs.find(({ Name, VpcId }) => Name === named || VpcId === named);

  function expectAgreement(answer: Answer<unknown>, happened: boolean, what: string) {
    expect(
      agrees(answer, happened),
      `${what} was ${answer.status}, and ${happened ? 'is' : 'is not'} there`,
    ).toBe(true);
  }

  const attempts: Record<Work, (range: Model, pick: number) => Promise<Omit<Attempt, 'work'>>> = {
    async launch() {
      const Name = fresh('range');
      const answer = await answerTo(call(launchRange, { LabId: source.templateId, Name }));
      async function resolve() {
        const found = await findRange(Name);
        expectAgreement(answer, found !== undefined, `The launch of ${Name}`);
        if (!found) return;
        const { Systems } = await call(getRange, { vpcId: found.VpcId });
        const systems = Systems.filter(({ AdminBox }) => !AdminBox).map((each) => ({
          id: each.InstanceId,
          name: each.Name,
        }));
        expect(systems.map((system) => system.name).toSorted()).toEqual(Object.keys(source.files).toSorted());
        model = {
          id: found.VpcId,
          systems,
          files: source.files,
          snapshots: new Map([[ORIGINAL, source.files]]),
        };
      }
      return { answer, resolve };
    },

    async write(range, pick) {
      const answer = await answerTo(write(range, range.systems[pick % range.systems.length]!, 4096));
      return { answer, resolve: () => Promise.resolve() };
    },

    async snapshot(range) {
      const CustomerName = fresh('snapshot');
      const answer = await answerTo(call(takeSnapshot, { VpcId: range.id, CustomerName }));
      async function resolve() {
        const { Snapshots } = await call(getRange, { vpcId: range.id });
        const found = Snapshots.find((each) => each.CustomerName === CustomerName);
        expectAgreement(answer, found !== undefined, CustomerName);
        if (!found) return;
        if (!found.Failure) range.snapshots.set(found.SnapId, range.files);
        const oldest = range.snapshots.size > MAX_SNAPSHOTS ? [...range.snapshots.keys()][1] : undefined;
        const SnapId = found.Failure ? found.SnapId : oldest;
        if (!SnapId) return;
        await call(deleteFullSnapshot, { VpcId: range.id, SnapId });
        range.snapshots.delete(SnapId);
      }
      return { answer, resolve };
    },

    async revert(range, pick) {
      const [SnapId, files] = [...range.snapshots][pick % range.snapshots.size]!;
      const since = Date.now();
      const answer = await answerTo(call(revertToSnapshot, { VpcId: range.id, SnapId }));
      async function resolve() {
        const { Operations } = await call(listOperations, { vpcId: range.id });
        const happened = Operations.some(
          ({ Title, StartTime }) => Title.startsWith('Revert') && StartTime >= since,
        );
        expectAgreement(answer, happened, `The revert of ${range.id}`);
        if (happened) range.files = files;
      }
      return { answer, resolve };
    },

    async delete(range) {
      const answer = await answerTo(call(deleteRange, { vpcId: range.id }));
      async function resolve() {
        const happened = !(await findRange(range.id));
        expectAgreement(answer, happened, `The delete of ${range.id}`);
        if (happened) model = undefined;
      }
      return { answer, resolve };
    },
  };

  const choices: Work[] = [
    'snapshot',
    'revert',
    'write',
    'snapshot',
    'revert',
    ...(keepsRange ? [] : (['delete', 'delete'] as const)),
  ];

  return {
    range: () => model,

    async attempt(pick: number, asked?: Work): Promise<Attempt> {
      const work = asked ?? (model ? choices[pick % choices.length]! : 'launch');
      return { work, ...(await attempts[work](model!, Math.floor(pick / choices.length))) };
    },

    /** Every system finds a name, holds exactly the model's files and takes another. Every snapshot is listed. */
    async check() {
      const range = model;
      if (!range) return;
      const read = range.systems.map(async (system) => {
        const expected = range.files[system.name]!;
        // A dead process is noticed within a second or so, and until then its system is shown as running.
        const lines = await eventually(`${system.id} works`, () =>
          write(range, system, 16, `getent hosts admin-box >/dev/null && cd ${FOLDER} && cksum *`),
        );
        const certain = lines.filter((line) => !doubtful.has(line.split(' ')[2]!));
        expect(certain.toSorted(), `the files of ${system.id}`).toEqual(expected.toSorted());
      });
      await Promise.all(read);
      const { Snapshots } = await call(getRange, { vpcId: range.id });
      expect(Snapshots.map(({ SnapId }) => SnapId)).toEqual([...range.snapshots.keys()]);
    },
  };
}

export type Builder = ReturnType<typeof createBuilder>;

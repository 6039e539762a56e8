import { afterAll, inject } from 'vitest';
import { type Client, createClient } from '../../src/contract/client.ts';
import type { InputOf } from '../../src/contract/endpoint.ts';
import { deleteRange, type launchRange } from '../../src/contract/ranges/lifecycle/endpoints.ts';
import { blankRange, finished } from './ranges.ts';
import { requires } from './requirements.ts';
import type { Trait } from './traits.ts';

export interface Machines {
  url: string;
  token: string;
  data: string;
  missing?: string;
  traits: readonly Trait[];
  /** Whether the system that a case is about is a virtual machine. Its neighbours stay containers. */
  virtual?: boolean;
}

declare module 'vitest' {
  interface ProvidedContext {
    machines: Machines;
  }
}

let own: Machines | undefined;

/** For a file that runs others' cases on an installation of its own. A hook may fill in its address later. */
export function provideMachines(machines: Machines) {
  own = machines;
}

/** The run's shared installation, as its operator. Ranges launched through it are deleted after the file. */
export function useMachines() {
  const machines = inject('machines') ?? own;
  const { missing, traits, virtual = false } = machines;
  const call: Client = (...args) => createClient({ baseUrl: machines.url, token: machines.token })(...args);
  const launched: string[] = [];
  const available = requires(missing);

  afterAll(async () => {
    // A test may have deleted its range already.
    await Promise.allSettled(launched.map((vpcId) => finished(call, call(deleteRange, { vpcId }))));
  });

  return {
    available,
    get url() {
      return machines.url;
    },
    get token() {
      return machines.token;
    },
    get data() {
      return machines.data;
    },
    call,
    virtual,
    /** Of the system that a case is about. */
    ImageId: virtual ? 'debian-vm' : 'debian-light',
    has: (trait: Trait) => traits.includes(trait),
    deleteLater: (vpcId: string) => void launched.push(vpcId),
    async blankRange(input?: InputOf<typeof launchRange>) {
      const range = await blankRange(call, input);
      launched.push(range.VpcId);
      return range;
    },
  };
}

// The terminals that are open now, as others can look in on them.
import type { TerminalMessage, Watcher } from '../../../contract/connect/terminals/entities.ts';
import { type Actor, manages, mayChangeAccount } from '../../platform/access/policy.ts';
import type { RangeRow, SystemRow } from '../../platform/database/tables/ranges.ts';
import { newId } from '../../platform/ids.ts';
import type { RangeServices } from '../../ranges/services.ts';
import type { Size } from './link.ts';

/** The last `limit` bytes of a terminal's output, in a buffer that never grows past twice that. */
export function recentOutput(limit: number) {
  const buffer = Buffer.alloc(2 * limit);
  let [end, total] = [0, 0];

  return {
    add(chunk: Buffer) {
      const kept = chunk.subarray(-limit);
      if (end + kept.length > buffer.length) end = buffer.copy(buffer, 0, end - limit, end);
      end += kept.copy(buffer, end);
      total += chunk.length;
    },

    /** Once its start is lost it begins at a line, if it has one, and not inside an escape sequence. */
    read() {
      const kept = buffer.subarray(Math.max(0, end - limit), end);
      return Buffer.from(total > limit ? kept.subarray(kept.indexOf('\n') + 1) : kept);
    },
  };
}

/** Several screens, and well under a link's backlog, so that catching up does not itself put a watcher behind. */
const RECENT_BYTES = 32 * 1024;

interface Onlooker {
  watcher: Watcher;
  send: (message: TerminalMessage) => void;
  show: (output: Buffer) => void;
}

interface Source {
  owner: Actor;
  range: RangeRow;
  system: SystemRow;
  size: Size;
  tellOwner: (message: TerminalMessage) => void;
  type: (keys: Buffer) => void;
  /** Aborts when the terminal ends, for whatever reason. */
  closed: AbortSignal;
}

function createShared({ changes, now }: RangeServices, { size: firstSize, tellOwner, ...source }: Source) {
  const onlookers = new Set<Onlooker>();
  const recent = recentOutput(RECENT_BYTES);
  let size = firstSize;

  const watchers = () => [...onlookers].map(({ watcher }) => watcher);

  function announce() {
    const { organisationId } = source.range;
    changes.publishSoon({ topic: 'terminals', id: organisationId }, () =>
      Promise.resolve((actor) => actor.organisationId === organisationId && manages(actor)),
    );
  }

  function tellEveryone() {
    const message: TerminalMessage = { type: 'watchers', watchers: watchers() };
    tellOwner(message);
    for (const { send } of onlookers) send(message);
    announce();
  }

  return {
    ...source,
    id: newId('term'),
    openedAt: now(),
    announce,
    watchers,
    recent: () => recent.read(),

    show(output: Buffer) {
      recent.add(output);
      for (const { show } of onlookers) show(output);
    },

    resize(next: Size) {
      size = next;
      for (const { send } of onlookers) send({ type: 'size', ...size });
    },

    /** The owner is told before anything is shown. Call the result to leave. */
    admit(onlooker: Onlooker) {
      onlookers.add(onlooker);
      tellEveryone();
      onlooker.send({ type: 'size', ...size });
      return () => {
        onlookers.delete(onlooker);
        tellEveryone();
      };
    },
  };
}

export type SharedTerminal = ReturnType<typeof createShared>;

/** Terminals end with the process that carries them, and one server serves an installation. */
const open = new Set<SharedTerminal>();

export function shareTerminal(services: RangeServices, source: Source) {
  const terminal = createShared(services, source);
  open.add(terminal);
  terminal.announce();
  source.closed.addEventListener('abort', () => {
    open.delete(terminal);
    terminal.announce();
  });
  return terminal;
}

/** A terminal shows what its owner types, so nobody looks in on someone more privileged. */
export const terminalsSeenBy = (actor: Actor) =>
  [...open].filter(
    ({ range, owner }) => range.organisationId === actor.organisationId && mayChangeAccount(actor, owner),
  );

export const nameOf = ({ name, email }: Actor) => name || email;

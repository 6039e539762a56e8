import { LRUCache } from 'lru-cache';
import { nanoid } from 'nanoid';
import { ApiError } from '../../../contract/errors.ts';
import type { Grant } from '../../platform/access/guards.ts';
import type { StoredCredential } from '../../platform/database/tables/range-parts.ts';
import { consoleEntryOf } from '../../ranges/model/credentials.ts';
import type { RangeServices } from '../../ranges/services.ts';

const VALID_MS = 60_000;

interface Holder {
  actor: { userId: string };
  system: { id: string };
}

/** In memory: a ticket that a restart loses is simply asked for again. */
const unused = new LRUCache<string, { userId: string; systemId: string; expires: number }>({ max: 10_000 });

export function issueTicket({ now }: RangeServices, { actor, system }: Holder) {
  const ticket = nanoid(32);
  unused.set(ticket, { userId: actor.userId, systemId: system.id, expires: now().getTime() + VALID_MS });
  return ticket;
}

export function redeemTicket({ now }: RangeServices, { actor, system }: Holder, ticket: string) {
  const found = unused.get(ticket);
  unused.delete(ticket);
  if (found?.userId !== actor.userId || found.systemId !== system.id || found.expires < now().getTime())
    throw new ApiError('bad_signature', 'This ticket has been used, has expired or is for another system');
}

export type Limits = Pick<StoredCredential, 'disableCopy' | 'disablePaste' | 'disableFileTransfer'>;

export const hasLimits = (limits: Limits) =>
  limits.disableCopy || limits.disablePaste || limits.disableFileTransfer;

/** A shell would carry whatever a desktop's limits hold back. Editors could lift those anyway. */
export function assertShellAllowed({ system, abilities }: Grant<{ kind: 'system'; ability: 'canAccess' }>) {
  const entry = consoleEntryOf(system.credentials);
  if (entry.protocol !== 'SSH' && hasLimits(entry) && !abilities.canEdit)
    throw new ApiError('forbidden', 'This system limits copying, so it opens only as a desktop');
}

// A page makes dozens of requests. They share one admission, which is kept current for as long as they come.
import { setMaxListeners } from 'node:events';
import { ApiError } from '../../../../contract/errors.ts';
import { APP_REQUESTS, callerOf } from '../../../platform/allowances.ts';
import { updateRow } from '../../../platform/database/database.ts';
import { hashToken } from '../../../platform/ids.ts';
import { holdRangeOn } from '../../model/activity.ts';
import type { RangeServices } from '../../services.ts';
import { type Admission, admit } from '../sessions.ts';

/** How often a visit is checked for what merely expires, and ended if nothing has used it since. */
const HEARTBEAT_MS = 15_000;

function beginVisit(services: RangeServices, tokenHash: string) {
  const ending = new AbortController();
  setMaxListeners(0, ending.signal);
  const end = (reason?: unknown) => ending.abort(reason);
  let admission = admit(services, tokenHash);
  let [open, used] = [0, false];

  function check() {
    const previous = admission;
    admission = admit(services, tokenHash).catch((error: unknown) =>
      // A database that is briefly away is no reason to cut an upload.
      error instanceof ApiError ? Promise.reject(error) : previous,
    );
    admission.catch(end);
  }

  function heartbeat() {
    if (open === 0 && !used) end();
    else check();
    used = false;
  }

  function keepCurrent({ actor, range }: Admission) {
    if (ending.signal.aborted) return;
    const timer = setInterval(heartbeat, HEARTBEAT_MS);
    const undoing = [
      () => clearInterval(timer),
      holdRangeOn(services, range.id),
      services.authenticator.onAccessChange(actor.userId, check),
      services.changes.subscribe(({ topic, id }) => topic === 'range' && id === range.id && check()),
    ];
    for (const undo of undoing) ending.signal.addEventListener('abort', undo);
    // Access may have changed between the admission and here.
    check();
  }
  admission.then(keepCurrent, end);

  return {
    end,
    /** Aborts when access is lost. */
    closed: ending.signal,

    async serve(exchange: (admitted: Admission) => Promise<void>) {
      open += 1;
      try {
        const admitted = await admission;
        const release = services.traffic.allowances.claim(APP_REQUESTS, callerOf(admitted.actor));
        await exchange(admitted).finally(release);
      } finally {
        open -= 1;
        used = true;
      }
    },

    /** Later requests of this session go to another origin of the same app. */
    async moveTo({ session }: Admission, rangeOrigin: string) {
      await updateRow(services.db, 'appSessions', session.id, { rangeOrigin });
      check();
    },
  };
}

export type Visit = ReturnType<typeof beginVisit>;

export function createVisits(services: RangeServices) {
  const visits = new Map<string, Visit>();
  return {
    of(token: string) {
      const tokenHash = hashToken(token);
      const known = visits.get(tokenHash);
      if (known) return known;
      const visit = beginVisit(services, tokenHash);
      visits.set(tokenHash, visit);
      visit.closed.addEventListener('abort', () => visits.delete(tokenHash));
      return visit;
    },

    endAll() {
      for (const visit of visits.values()) visit.end();
    },
  };
}

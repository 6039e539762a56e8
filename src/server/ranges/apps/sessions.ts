// From Connect to a ticket, from the ticket to a cookie, and from the cookie to whether its holder may go on.
import { ApiError } from '../../../contract/errors.ts';
import type * as api from '../../../contract/ranges/apps/endpoints.ts';
import { type Actor, seesSystem } from '../../platform/access/policy.ts';
import { accessRange } from '../../platform/access/range-access.ts';
import { hashToken, newId, newToken } from '../../platform/ids.ts';
import { appNotFound, reachProblem } from '../model/apps.ts';
import { systemsOf } from '../model/systems.ts';
import type { Handler, RangeServices } from '../services.ts';
import { chooseOrigin } from './origins.ts';

export const ENTRANCE = '/.tiltyard/enter';

const TICKET_MS = 60_000;
const SESSION_MS = 12 * 60 * 60_000;

export const notConnected = () =>
  new ApiError('unauthenticated', 'You are not connected to this app. Press Connect beside it in Tiltyard');

const fromNow = ({ now }: RangeServices, ms: number) => new Date(now().getTime() + ms);

async function accessApp({ db }: RangeServices, actor: Actor, rangeId: string, appId: string) {
  const { range, abilities } = await accessRange(db, actor, rangeId, 'canAccess');
  const app = await db
    .selectFrom('apps')
    .selectAll()
    .where((row) => row.and({ id: appId, rangeId }))
    .executeTakeFirst();
  if (!app || !seesSystem(abilities, app)) throw appNotFound();
  return { app, range, site: { domain: range.domain, systems: await systemsOf(db, rangeId) } };
}

export const connectToApp: Handler<typeof api.connectToApp> = async (services, { actor, input, request }) => {
  const { config, db, now } = services;
  const { app, site } = await accessApp(services, actor, input.VpcId, input.AppId);
  const problem = reachProblem(site, app.url);
  if (problem) throw new ApiError('wrong_state', problem);

  await db.deleteFrom('appSessions').where('expiresAt', '<=', now()).execute();
  const inUse = await db
    .selectFrom('appSessions')
    .innerJoin('sessions', 'sessions.id', 'appSessions.sessionId')
    .select(['appId', 'publicOrigin'])
    .where('userId', '=', actor.userId)
    .orderBy('appSessions.createdAt', 'desc')
    .execute();
  const publicOrigin = chooseOrigin(config.appsUrl, request.raw, app.id, inUse);

  const ticket = newToken();
  await db
    .insertInto('appSessions')
    .values({
      id: newId('visit'),
      appId: app.id,
      sessionId: actor.sessionId,
      publicOrigin,
      rangeOrigin: new URL(app.url).origin,
      ticketHash: hashToken(ticket),
      expiresAt: fromNow(services, TICKET_MS),
    })
    .execute();
  return { url: `${publicOrigin}${ENTRANCE}?ticket=${ticket}` };
};

/** One statement spends the ticket, so of two requests that bring it only one gets a token. */
export async function redeemTicket(services: RangeServices, publicOrigin: string, ticket: string) {
  const token = newToken();
  const spent = await services.db
    .updateTable('appSessions')
    .from('apps')
    .set({ ticketHash: null, tokenHash: hashToken(token), expiresAt: fromNow(services, SESSION_MS) })
    .whereRef('apps.id', '=', 'appSessions.appId')
    .where((row) => row.and({ ticketHash: hashToken(ticket), publicOrigin }))
    .where('expiresAt', '>', services.now())
    .returning('apps.url')
    .executeTakeFirstOrThrow(
      () => new ApiError('bad_signature', 'This link has been used, or has expired. Press Connect again'),
    );
  return { token, url: spent.url };
}

/** The same checks as Connect made, for the person and the sign-in that it made them for. */
export async function admit(services: RangeServices, tokenHash: string) {
  const session = await services.db
    .selectFrom('appSessions')
    .innerJoin('apps', 'apps.id', 'appSessions.appId')
    .innerJoin('sessions', 'sessions.id', 'appSessions.sessionId')
    .select(['appSessions.id', 'appId', 'rangeId', 'publicOrigin', 'rangeOrigin', 'appSessions.expiresAt'])
    .select('sessions.tokenHash as signInHash')
    .where('appSessions.tokenHash', '=', tokenHash)
    .where('appSessions.expiresAt', '>', services.now())
    .executeTakeFirst();
  const actor = session && (await services.authenticator.actorForHash(session.signInHash));
  if (!actor) throw notConnected();
  const access = await accessApp(services, actor, session.rangeId, session.appId).catch((error: unknown) => {
    throw error instanceof ApiError
      ? new ApiError('forbidden', 'You no longer have access to this app')
      : error;
  });
  return { session, actor, ...access };
}

export type Admission = Awaited<ReturnType<typeof admit>>;

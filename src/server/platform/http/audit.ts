import type { FastifyRequest } from 'fastify';
import type { GlobalAbilities } from '../../../contract/access.ts';
import type { Endpoint } from '../../../contract/endpoint.ts';
import { ApiError } from '../../../contract/errors.ts';
import { AUDIT_DAYS, NOT_REFUSED, UNFINISHED } from '../../../contract/people/audit.ts';
import { shortened } from '../../../contract/text.ts';
import { DAY_MS } from '../../../contract/units.ts';
import type { Actor } from '../access/policy.ts';
import { anyOf, type Db } from '../database/database.ts';
import { schedule } from '../database/jobs.ts';
import type { PlatformServices } from '../services.ts';
import { type Facts, factsOfInput, factsOfReply } from './audit-facts.ts';
import type { Route } from './routes.ts';

/** Enough for a whole invitation. A refused call gets less, since any user can make as many as they like. */
const MAX_DETAILS = { done: 32_000, refused: 500 };

/** These changed nothing and tell nothing, and anyone can send them without limit. */
const UNRECORDED = new Set(['invalid_input', 'rate_limited']);

interface Attempt {
  actor: Actor | undefined;
  input: Record<string, unknown>;
  request: FastifyRequest;
}

type Who = Pick<Actor, 'userId' | 'email' | 'organisationId'>;

const named = new WeakMap<FastifyRequest, string>();

/** For a call that needs no sign-in and carries no `email`: says whose account it turned out to be about. */
export const auditAs = (request: FastifyRequest, userId: string) => void named.set(request, userId);

const failures = new WeakMap<FastifyRequest, string>();

/** For a call that reports a failure by redirecting, and so does not throw. */
export const auditFailure = (request: FastifyRequest, outcome: string) => void failures.set(request, outcome);

const isAudited = ({ endpoint, transport }: Route) =>
  endpoint.audit ?? (endpoint.method === 'POST' || transport === 'socket');

const OPERATORS_ABILITIES = new Set<keyof GlobalAbilities>(['canOperate', 'canForceDeleteLabs']);

/** Such an entry tells of other organisations, so it belongs to the installation and only operators read it. */
const isOperating = ({ access }: Endpoint, actor: Actor | undefined) =>
  actor?.isOperator && access.kind === 'ability' && OPERATORS_ABILITIES.has(access.ability);

/** An address that has no account is not kept: it may be a password typed into the wrong box. */
async function whoOf(
  db: Db,
  { actor, input, request }: Attempt,
  endpoint: Endpoint,
): Promise<Who | undefined> {
  if (endpoint.access.kind !== 'anyone') return actor;
  const accounts = db
    .selectFrom('users')
    .innerJoin('memberships', 'memberships.userId', 'users.id')
    .select(['userId', 'email', 'organisationId']);
  const userId = named.get(request);
  if (userId) return accounts.where('userId', '=', userId).executeTakeFirst();
  return typeof input.email === 'string'
    ? accounts.where('email', '=', input.email).executeTakeFirst()
    : actor;
}

/** People are shown by address. This runs before the call, which may remove them. */
async function nameUsers(db: Db, facts: Facts, organisationId: string): Promise<Facts> {
  const ids = [...facts.values()].flat().filter((value) => value.startsWith('usr-'));
  if (ids.length === 0) return facts;
  const users = await db
    .selectFrom('users')
    .innerJoin('memberships', 'memberships.userId', 'users.id')
    .select(['id', 'email'])
    .where('id', '=', anyOf(ids))
    .where('organisationId', '=', organisationId)
    .execute();
  const emails = new Map(users.map(({ id, email }) => [id, email]));
  return new Map([...facts].map(([field, values]) => [field, values.map((id) => emails.get(id) ?? id)]));
}

/** The names of what the guard found: `Office / web`. */
const targetOf = (grant: object) =>
  Object.entries<unknown>({ ...grant })
    .flatMap(([key, thing]) =>
      key !== 'actor' && thing instanceof Object && 'name' in thing ? [String(thing.name)] : [],
    )
    .join(' / ');

function inWords(facts: Facts, limit: number) {
  const text = [...facts].map(([field, values]) => `${field}: ${values.join(', ')}`).join('; ');
  return text.length > limit ? `${shortened(text, limit)}…` : text;
}

/**
 * Runs a call's guard and then its work. The entry is stored before the work begins, so that no crash can leave
 * work without one, and its outcome before the caller learns it.
 * Every POST and every socket passes through here, unless its endpoint says `audit: false`.
 */
export async function audited<Grant extends object, Reply>(
  { db, now, log }: PlatformServices,
  route: Route,
  attempt: Attempt,
  steps: { guard: () => Promise<Grant>; work: (grant: Grant) => Reply | Promise<Reply> },
): Promise<Reply> {
  if (!isAudited(route)) return steps.work(await steps.guard());

  const { endpoint } = route;
  const { actor, input, request } = attempt;
  // The socket's address is gone once the caller hangs up.
  const address = request.ip;
  const given = factsOfInput(endpoint.input, input);
  if (endpoint.access.kind === 'anyone') given.delete('email');
  const facts = actor ? await nameUsers(db, given, actor.organisationId) : given;
  let target = '';
  let entryId: string | undefined;

  async function write(outcome: string, made: Facts = new Map()) {
    const who = await whoOf(db, attempt, endpoint);
    const entry = {
      organisationId: (isOperating(endpoint, actor) ? undefined : who?.organisationId) ?? null,
      userId: who?.userId ?? null,
      email: who?.email ?? '',
      outcome,
      target,
      details: inWords(
        new Map([...made, ...facts]),
        MAX_DETAILS[NOT_REFUSED.includes(outcome) ? 'done' : 'refused'],
      ),
    };
    if (entryId) await db.updateTable('auditEntries').set(entry).where('id', '=', entryId).execute();
    else {
      const fresh = db
        .insertInto('auditEntries')
        .values({ ...entry, at: now(), address, action: endpoint.path });
      entryId = (await fresh.returning('id').executeTakeFirstOrThrow()).id;
    }
  }

  async function settle(outcome: string, made?: Facts) {
    try {
      if (!UNRECORDED.has(outcome)) await write(outcome, made);
      else if (entryId) await db.deleteFrom('auditEntries').where('id', '=', entryId).execute();
    } catch (error) {
      // The call has happened, so failing it now would tell its caller something untrue.
      log.error(
        { err: error, action: endpoint.path, userId: actor?.userId },
        'Could not write the audit log',
      );
    }
  }

  try {
    const grant = await steps.guard();
    target = targetOf(grant);
    // Opening a socket is all that its call does.
    await write(route.transport === 'socket' ? 'success' : UNFINISHED);
    const reply = await steps.work(grant);
    if (route.transport !== 'socket')
      await settle(failures.get(request) ?? 'success', factsOfReply(endpoint.output, reply));
    return reply;
  } catch (error) {
    await settle(error instanceof ApiError ? error.code : 'failed');
    throw error;
  }
}

export const pruneAudit = schedule('prune-audit', '41 3 * * *', async ({ db, now }) => {
  const oldest = new Date(now().getTime() - AUDIT_DAYS * DAY_MS);
  await db.deleteFrom('auditEntries').where('at', '<', oldest).execute();
});

import type { FastifyRequest } from 'fastify';
import { isPublic } from '../../../contract/access.ts';
import { type Endpoint, pathFields } from '../../../contract/endpoint.ts';
import { ApiError } from '../../../contract/errors.ts';
import { guard } from '../access/guards.ts';
import type { PlatformServices } from '../services.ts';
import { audited } from './audit.ts';
import { assertShownUser, signedOutError, tokenOf } from './credentials.ts';
import { parseInput } from './failures.ts';
import type { Call, LiveCall, Route } from './routes.ts';

/** Also keeps proxies from closing a quiet connection. */
const HEARTBEAT_MS = 15_000;

function rawInput({ endpoint, transport }: Route, request: FastifyRequest) {
  const fields = endpoint.method === 'POST' && transport === 'json' ? (request.body ?? {}) : request.query;
  if (pathFields(endpoint).length === 0) return fields;
  return Object.assign({}, fields, request.params);
}

async function readAttempt(services: PlatformServices, route: Route, request: FastifyRequest) {
  const { access } = route.endpoint;
  const actor = await services.authenticator.actorFor(tokenOf(services.config, request));
  if (!actor && !isPublic(access)) throw signedOutError(services.config, request);
  if (actor) assertShownUser(request, actor.userId);
  return { actor, input: parseInput(route.endpoint.input, rawInput(route, request)), request };
}

/** Who is calling, then whether the input is sound, then whether they may: the same for every transport. */
export async function admit<Reply>(
  services: PlatformServices,
  route: Route,
  request: FastifyRequest,
  work: (call: Call<Endpoint>) => Reply | Promise<Reply>,
) {
  const attempt = await readAttempt(services, route, request);
  const { actor, input } = attempt;
  return audited(services, route, attempt, {
    guard: () => guard(services, route.endpoint.access, actor, input),
    work: (grant) => work({ ...grant, input, request }),
  });
}

/** The same checks for a connection that is open, which the audit log already knows of. */
async function readmit(
  services: PlatformServices,
  route: Route,
  request: FastifyRequest,
): Promise<Call<Endpoint>> {
  const { actor, input } = await readAttempt(services, route, request);
  return { ...(await guard(services, route.endpoint.access, actor, input)), input, request };
}

type Rule = Parameters<LiveCall<Endpoint>['insist']>[0];

const rangeIdOf = (grant: object) => (grant as { range?: { id: string } }).range?.id;

/** Admits an open connection again whenever access or its range changes, and at each heartbeat for what merely expires. */
export function keepAdmitting(
  services: PlatformServices,
  route: Route,
  call: Call<Endpoint>,
  heartbeat?: () => void,
) {
  const connection = new AbortController();
  let latest = call;
  const rules: Rule[] = [];
  // A database that is briefly away is no reason to close a terminal.
  const endIfRefused = (error: unknown) => error instanceof ApiError && connection.abort(error);
  function insist(rule: Rule) {
    rule(latest)?.catch(endIfRefused);
    rules.push(rule);
  }
  async function checkAgain() {
    latest = await readmit(services, route, call.request);
    for (const rule of rules) await rule(latest);
  }
  const check = () => void checkAgain().catch(endIfRefused);
  const subscriptions = [services.authenticator.onAccessChange(call.actor?.userId, check)];
  const rangeId = rangeIdOf(call);
  if (rangeId)
    subscriptions.push(
      services.changes.subscribe(({ topic, id }) => topic === 'range' && id === rangeId && check()),
    );
  // Access may have changed between the admission and here.
  check();
  const timer = setInterval(() => {
    heartbeat?.();
    check();
  }, HEARTBEAT_MS);
  connection.signal.addEventListener('abort', () => {
    for (const unsubscribe of subscriptions) unsubscribe();
    clearInterval(timer);
  });
  return { connection, live: { ...call, closed: connection.signal, latest: () => latest, insist } };
}

import type { AccessRule } from '../../../contract/access.ts';
import { ApiError } from '../../../contract/errors.ts';
import type { Db } from '../database/database.ts';
import { accessDocuments } from './document-access.ts';
import { accessEvent } from './event-access.ts';
import { type Actor, globalAbilitiesOf } from './policy.ts';
import { accessRange, accessSystem } from './range-access.ts';
import { accessScenario } from './scenario-access.ts';
import { accessTemplate, accessTemplateOrCopy } from './template-access.ts';

export interface Attempt<Kind extends AccessRule['kind']> {
  db: Db;
  now: () => Date;
  rule: Extract<AccessRule, { kind: Kind }>;
  actor: Actor | undefined;
  input: Record<string, unknown>;
}

export function requireActor(actor: Actor | undefined) {
  if (!actor) throw new ApiError('unauthenticated', 'Sign in to continue');
  return actor;
}

const rangeIdOf = (input: Record<string, unknown>) => String(input.VpcId ?? input.vpcId);

export const platformGuards = {
  anyone: ({ actor }: Attempt<'anyone'>) => ({ actor }),

  signedIn: ({ actor }: Attempt<'signedIn'>) => ({ actor: requireActor(actor) }),

  ability(attempt: Attempt<'ability'>) {
    const actor = requireActor(attempt.actor);
    if (!globalAbilitiesOf(actor)[attempt.rule.ability])
      throw new ApiError('forbidden', 'Your role does not allow that');
    return { actor };
  },

  async documents({ rule, input, ...attempt }: Attempt<'documents'>) {
    const actor = requireActor(attempt.actor);
    return { actor, ...(await accessDocuments(attempt, actor, input, rule.need)) };
  },

  async event({ db, input, ...attempt }: Attempt<'event'>) {
    const actor = requireActor(attempt.actor);
    return { actor, event: await accessEvent(db, actor, String(input.eventId)) };
  },

  async range({ db, rule, input, ...attempt }: Attempt<'range'>) {
    const actor = requireActor(attempt.actor);
    return { actor, ...(await accessRange(db, actor, rangeIdOf(input), rule.ability)) };
  },

  async scenario({ db, rule, input, ...attempt }: Attempt<'scenario'>) {
    const actor = requireActor(attempt.actor);
    return { actor, scenario: await accessScenario(db, actor, String(input.id), rule.need) };
  },

  async template({ db, rule, input, ...attempt }: Attempt<'template'>) {
    const actor = requireActor(attempt.actor);
    const id = String(input.id);
    const template = await (rule.ability === 'canView'
      ? accessTemplateOrCopy(db, actor, id)
      : accessTemplate(db, actor, id, rule.ability));
    return { actor, template };
  },

  async system({ db, rule, input, ...attempt }: Attempt<'system'>) {
    const actor = requireActor(attempt.actor);
    const { range, abilities } = await accessRange(db, actor, rangeIdOf(input), rule.ability);
    return {
      actor,
      range,
      abilities,
      system: await accessSystem(db, range.id, abilities, String(input.InstanceId)),
    };
  },
};

type PlatformGuards = typeof platformGuards;

/** One guard for each kind of access rule. What a guard returns, its handler is given. `exercises/` adds its own here. */
export interface Guards extends PlatformGuards {}

export type Grant<Rule extends AccessRule> = Awaited<ReturnType<Guards[Rule['kind']]>>;

export async function guard(
  { db, now, guards }: Pick<Attempt<AccessRule['kind']>, 'db' | 'now'> & { guards: Guards },
  rule: AccessRule,
  actor: Actor | undefined,
  input: Record<string, unknown>,
) {
  const check = guards[rule.kind] as (attempt: Attempt<AccessRule['kind']>) => Promise<Grant<AccessRule>>;
  return check({ db, now, rule, actor, input });
}

// What a flag can have beyond a name, a value and its answers. All of it is optional.
import { z } from 'zod';
import { id, type Problem } from '../../fields.ts';
import { check } from '../checks/entities.ts';

export const MAX_POINTS = 1_000_000;
export const MAX_HINTS = 20;

const NOT_POINTS = 'Points must be a number';

/** Digits count too. `Number` alone would also take a blank, `null` or `false`, as 0. */
export const points = z
  .union([z.number(), z.string().regex(/\d/, NOT_POINTS)], NOT_POINTS)
  .pipe(
    z.coerce
      .number<number | string>(NOT_POINTS)
      .min(0, 'Points cannot be negative')
      .max(MAX_POINTS, 'A flag can be worth at most 1,000,000 points'),
  )
  .transform(Math.trunc);

export const hintText = z.string().trim().max(4000, 'A hint can have at most 4,000 characters');

const flagKind = z
  .enum(['answer', 'check', 'rounds'])
  .describe('What scores: a submitted answer, the first pass of a check, or each round that a check passes');
export type FlagKind = z.infer<typeof flagKind>;

const hint = z.object({ Text: z.string(), Cost: z.number() });
export type Hint = z.infer<typeof hint>;

export const decayFunction = z.enum(['linear', 'parabolic']);

const decay = z.object({
  Function: decayFunction,
  Rate: z.number().describe('Linear: points lost with each solve. Parabolic: solves until the minimum'),
  Minimum: z.number(),
});
export type Decay = z.infer<typeof decay>;

export const taskFile = z.object({ ID: z.string(), FileName: z.string(), Size: z.number() });

export const flagRules = z.object({
  Kind: flagKind,
  Check: check
    .optional()
    .describe('For the kinds `check` and `rounds`. Without it, only managers give the points'),
  Category: z.string(),
  Description: z.string().describe('Markdown'),
  Files: z.array(taskFile).describe("Among the owner's documents"),
  Hidden: z.boolean().describe('Participants neither see it nor solve it. Earlier solves still count'),
  IgnoreCase: z.boolean(),
  Regex: z.boolean().describe("The answers are patterns in Python's dialect, for the whole submission"),
  RequireAll: z.boolean().describe('A team must submit every answer'),
  HintCost: z.number().describe("Taken from this flag's reward"),
  FurtherHints: z.array(hint),
  Prerequisites: z.array(z.string()).describe('The `FlagId` of each flag to solve first'),
  Decay: decay.optional().describe('The value falls with each solve, for all who have solved it'),
  FirstSolveBonus: z.number(),
});

export const flagRulesInput = z.object({
  Kind: flagKind.default('answer'),
  Check: check.optional(),
  Category: z.string().trim().max(80, 'A category can have at most 80 characters').default(''),
  Description: z.string().trim().max(65_536, 'A description can have at most 65,536 characters').default(''),
  Files: z
    .array(z.object({ ID: id }))
    .max(50, 'A flag can have at most 50 files')
    .default([]),
  Hidden: z.boolean().default(false),
  IgnoreCase: z.boolean().default(false),
  Regex: z.boolean().default(false),
  RequireAll: z.boolean().default(false),
  HintCost: points.default(0),
  FurtherHints: z
    .array(z.object({ Text: hintText.min(1, 'Please enter a hint'), Cost: points.default(0) }))
    .max(MAX_HINTS - 1, `A flag can have at most ${MAX_HINTS} hints`)
    .default([]),
  Prerequisites: z
    .array(id)
    .max(100, 'A flag can have at most 100 prerequisites')
    .transform((ids) => [...new Set(ids)])
    .default([]),
  Decay: z
    .object({
      Function: decayFunction,
      Rate: points.refine((rate) => rate > 0, 'Enter 1 or more'),
      Minimum: points.default(0),
    })
    .nullish()
    .transform((given) => given ?? undefined),
  FirstSolveBonus: points.default(0),
});

type Rules = z.output<typeof flagRulesInput> & { Value: number; Hint: string; Dynamic: boolean };

/** What one of a flag's fields gets wrong about another. */
export function* ruleProblems(flag: Rules): Generator<[path: string[], message: string]> {
  if (flag.Decay && flag.Decay.Minimum > flag.Value)
    yield [['Decay', 'Minimum'], 'The minimum cannot be above the points'];
  if (flag.FurtherHints.length > 0 && !flag.Hint) yield [['Hint'], 'Please enter the first hint'];
  if (flag.Kind !== 'answer' && flag.Dynamic) yield [['Dynamic'], 'A check has no answer to plant'];
  if (flag.Kind === 'answer' && flag.Check) yield [['Check'], 'A flag that is answered has no check'];
  if (flag.Kind === 'rounds' && flag.Check?.Interval === 0)
    yield [['Check', 'Interval'], 'Enter the length of a round'];
  if (flag.Kind === 'rounds' && flag.Decay) yield [['Decay'], 'Points for each round cannot decay'];
  if (flag.Kind === 'rounds' && flag.FirstSolveBonus > 0)
    yield [['FirstSolveBonus'], 'Points for each round have no first solve'];
}

/** For each flag of a list, why no team could ever unlock it. */
export function prerequisiteProblems(flags: { FlagId?: string; Prerequisites: string[] }[]): Problem[] {
  const known = new Set(flags.map(({ FlagId }) => FlagId));
  const reachable = new Set<string | undefined>();
  const opens = ({ Prerequisites }: (typeof flags)[number]) =>
    Prerequisites.every((wanted) => reachable.has(wanted) || !known.has(wanted));
  for (let before = -1; before < reachable.size;) {
    before = reachable.size;
    for (const flag of flags) if (opens(flag)) reachable.add(flag.FlagId);
  }
  return flags.map((flag) => {
    if (!flag.Prerequisites.every((wanted) => known.has(wanted))) return 'A prerequisite is not in the list';
    return opens(flag) ? undefined : 'These prerequisites wait for each other in a circle';
  });
}

export const hintsOf = (flag: { Hint: string; HintCost: number; FurtherHints: Hint[] }): Hint[] =>
  flag.Hint ? [{ Text: flag.Hint, Cost: flag.HintCost }, ...flag.FurtherHints] : [];

/** What each solver gets once so many teams have solved it. The sums are CTFd's, down to their rounding. */
export function valueAfter({ Value, Decay }: { Value: number; Decay?: Decay }, solveCount: number) {
  if (!Decay) return Value;
  const { Rate, Minimum } = Decay;
  const later = Math.max(0, solveCount - 1);
  const change = Decay.Function === 'linear' ? -Rate * later : ((Minimum - Value) / Rate ** 2) * later ** 2;
  return Math.max(Minimum, Math.ceil(change + Value));
}

import type { z } from 'zod';
import {
  DEFAULT_FLAG_VALUE,
  type Flag,
  type flagListInput,
} from '../../../contract/exercises/flags/entities.ts';
import { type Decay, flagRulesInput, type Hint } from '../../../contract/exercises/flags/rules.ts';
import { type CheckDraft, checkDraftOf } from '../checks/draft.ts';

export type FlagListInput = z.input<typeof flagListInput>;

/** A flag while it is edited. Its fields have the input's paths, so that the schema's messages find them. */
export interface Draft extends Pick<
  Flag,
  'Kind' | 'Category' | 'Description' | 'Hidden' | 'IgnoreCase' | 'Regex' | 'RequireAll' | 'Prerequisites'
> {
  /** Stays the same when drafts are moved about. */
  key: string;
  /** A new flag has its key here, so that others can name it as a prerequisite. */
  FlagId: string;
  Name: string;
  Value: number | string;
  /** One on each line. */
  CorrectAnswers: string;
  Hint: string;
  HintCost: number | string;
  /** A stored hint's key is its place. */
  FurtherHints: { key: string | number; Text: string; Cost: number | string }[];
  /** The documents' ids. */
  Files: string[];
  Decay: { Function: Decay['Function'] | ''; Rate: number | string; Minimum: number | string };
  FirstSolveBonus: number | string;
  /** Whether the fields that a simple flag does without are shown. */
  expanded: boolean;
  Tags: string[];
  Check: CheckDraft;
  Dynamic: boolean;
  ownCredentials: boolean;
  DynamicConfig: {
    System: string;
    ScriptType: string;
    Script: string;
    Credentials: { Username: string; Password: string };
  };
}

let drafts = 0;
const newKey = () => `draft-${(drafts += 1)}`;

const NO_RULES = { ...flagRulesInput.parse({}), Files: [] };

export const hintDraft = (hint: Hint) => ({ ...hint, key: newKey() });

const hasRules = (flag: Partial<Flag>) =>
  Object.keys(flagRulesInput.shape).some((field) => {
    const name = field as keyof typeof NO_RULES;
    return (
      name !== 'Kind' && name !== 'Check' && JSON.stringify(flag[name]) !== JSON.stringify(NO_RULES[name])
    );
  });

export function draftOf({ CorrectAnswers, DynamicConfig, ...flag }: Flag): Draft {
  const { Credentials = { Username: '', Password: '' }, ...config } = DynamicConfig ?? {
    System: '',
    ScriptType: '',
    Script: '',
  };
  return {
    ...flag,
    key: flag.FlagId,
    expanded: hasRules(flag),
    Check: checkDraftOf(flag.Check),
    FurtherHints: flag.FurtherHints.map((hint, key) => ({ ...hint, key })),
    Files: flag.Files.map(({ ID }) => ID),
    Decay: flag.Decay ?? { Function: '', Rate: 10, Minimum: 0 },
    CorrectAnswers: CorrectAnswers.join('\n'),
    ownCredentials: DynamicConfig?.Credentials !== undefined,
    DynamicConfig: { ...config, Credentials },
  };
}

export const newDraft = (noun: string) =>
  draftOf({
    ...NO_RULES,
    FlagId: newKey(),
    Name: `New ${noun}`,
    Value: DEFAULT_FLAG_VALUE,
    CorrectAnswers: ['flag-to-find'],
    Hint: '',
    Tags: [],
    Dynamic: false,
  });

/** What the form does not show for this kind of flag is left out. */
export function inputOf({
  key: _key,
  expanded: _expanded,
  ownCredentials,
  ...draft
}: Draft): FlagListInput['flags'][number] {
  const [answered, byRound] = [draft.Kind === 'answer', draft.Kind === 'rounds'];
  const Dynamic = answered && draft.Dynamic;
  return {
    ...draft,
    Check: answered ? undefined : draft.Check,
    CorrectAnswers: answered ? draft.CorrectAnswers.split('\n') : [],
    Files: draft.Files.map((ID) => ({ ID })),
    Decay: draft.Decay.Function && !byRound ? { ...draft.Decay, Function: draft.Decay.Function } : undefined,
    FirstSolveBonus: byRound ? 0 : draft.FirstSolveBonus,
    Dynamic,
    DynamicConfig: Dynamic
      ? { ...draft.DynamicConfig, Credentials: ownCredentials ? draft.DynamicConfig.Credentials : undefined }
      : undefined,
  };
}

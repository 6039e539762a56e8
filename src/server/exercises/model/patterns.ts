// Answers that are regular expressions. Authors write Python's dialect, and RE2 matches it in linear time.
import { RE2JS, RE2JSException } from 're2js';
import type { Problem } from '../../../contract/fields.ts';

/** A match takes at most the text's length times this many steps. */
const MAX_PROGRAM_SIZE = 2000;

/** Python's classes cover all of Unicode, and RE2's only ASCII. */
const CLASSES: Record<string, string> = {
  d: String.raw`\p{Nd}`,
  w: String.raw`\p{L}\p{N}_`,
  s: String.raw`\t-\r\x1c-\x1f\x85\p{Z}`,
};

/** Inside brackets nothing can be negated, so these spell out what is left. */
const COMPLEMENTS: Record<string, string> = {
  D: String.raw`\P{Nd}`,
  W: String.raw`\p{M}\p{S}\p{Z}\p{C}\p{Pd}\p{Ps}\p{Pe}\p{Pi}\p{Pf}\p{Po}‿⁀⁔︳︴﹍-﹏＿`,
  S: String.raw`\p{L}\p{M}\p{N}\p{P}\p{S}\p{Cf}\p{Co}\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f`,
};

const ESCAPE = String.raw`\\(?:u[\da-fA-F]{4}|U[\da-fA-F]{8}|.)`;
const OUTSIDE_SETS = new RegExp(
  String.raw`${ESCAPE}|\[(\^?)(\]?(?:\\.|[^\\\]])*)\]|\(\?#[^)]*\)|\{,\d*\}`,
  'gsu',
);
const INSIDE_SETS = new RegExp(String.raw`${ESCAPE}|\[`, 'gsu');

function escapeOf(token: string) {
  if (/^\\[uU]./.test(token)) return `\\x{${token.slice(2)}}`;
  // Python lets any sign be escaped, and RE2 only those of ASCII.
  return /^\\\P{ASCII}/u.test(token) ? token.slice(1) : token;
}

function insideSet(token: string) {
  if (token === '[') return String.raw`\[`;
  return CLASSES[token.slice(1)] ?? COMPLEMENTS[token.slice(1)] ?? escapeOf(token);
}

const toRe2 = (pattern: string) =>
  pattern.replaceAll(OUTSIDE_SETS, (token: string, negation?: string, members?: string) => {
    if (members !== undefined) return `[${negation}${members.replaceAll(INSIDE_SETS, insideSet)}]`;
    if (token.startsWith('(')) return '';
    if (token.startsWith('{')) return `{0${token.slice(1)}`;
    if (token === String.raw`\Z`) return String.raw`\z`;
    const letter = token.slice(1);
    const set = CLASSES[letter.toLowerCase()];
    return set ? `[${letter in CLASSES ? '' : '^'}${set}]` : escapeOf(token);
  });

export const compilePattern = (pattern: string, ignoreCase: boolean) =>
  RE2JS.compile(toRe2(pattern.normalize()), ignoreCase ? RE2JS.CASE_INSENSITIVE : 0);

export function patternProblem(pattern: string): Problem {
  if (/\\[bB]\P{ASCII}|\P{ASCII}\\[bB]/u.test(pattern))
    return `${pattern} has \\b beside a letter outside ASCII, which it would misjudge. Use (^|\\W) or (\\W|$)`;
  try {
    const tooLarge = compilePattern(pattern, false).programSize() > MAX_PROGRAM_SIZE;
    return tooLarge ? `${pattern} repeats too much. Use + or * for a long run` : undefined;
  } catch (error) {
    if (!(error instanceof RE2JSException)) throw error;
    if (/\(\?(<?[=!]|P=)|\\[1-9]/.test(pattern))
      return `${pattern} looks ahead, behind or back at a group, which cannot be matched in linear time`;
    return `${pattern} is not a pattern: ${error.message.replace('error parsing regexp: ', '')}`;
  }
}

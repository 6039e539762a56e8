// CTFd sets case and pattern for each flag of a challenge, and we set them for a whole task.
import { randomBytes } from 'node:crypto';
import { MAX_ANSWER_LENGTH } from '../../../../contract/exercises/flags/entities.ts';
import { patternProblem } from '../../../exercises/model/patterns.ts';
import type { Findings } from '../findings.ts';
import type { Challenge } from './challenge.ts';

const literally = (text: string) => text.replaceAll(/[\\^$.*+?()[\]{}|]/g, String.raw`\$&`);

function whyUnusable({ type, content }: Challenge['flags'][number]) {
  if (!['', 'static', 'regex'].includes(type)) return `a plugin's type, ${type}`;
  // One that is too long is refused later, with its place.
  return type === 'regex' && content.length <= MAX_ANSWER_LENGTH ? patternProblem(content) : undefined;
}

export function answersOf({ name, flags, logic }: Challenge, findings: Findings) {
  const given = flags.filter(({ content }) => content);
  const usable = given.flatMap((flag) => {
    const reason = whyUnusable(flag);
    if (reason) findings.note('These flags are left out', `${name} (${reason})`);
    return reason
      ? []
      : { text: flag.content, regex: flag.type === 'regex', folded: flag.data === 'case_insensitive' };
  });
  if (usable.length === 0 || (logic === 'all' && usable.length < given.length)) {
    findings.note('These lack an answer. Each is hidden, with a random one, until you give it its own', name);
    return {
      CorrectAnswers: [...usable.map(({ text }) => text), randomBytes(16).toString('hex')],
      RequireAll: usable.length > 0,
      Hidden: true,
    };
  }

  const IgnoreCase = usable.every(({ folded }) => folded);
  const Regex = usable.some(({ regex, folded }) => regex || folded !== IgnoreCase);
  const CorrectAnswers = usable.map(({ text, regex, folded }) => {
    const pattern = Regex && !regex ? literally(text) : text;
    return folded && !IgnoreCase ? `(?i)${pattern}` : pattern;
  });
  return { CorrectAnswers, Regex, IgnoreCase, RequireAll: logic === 'all' };
}

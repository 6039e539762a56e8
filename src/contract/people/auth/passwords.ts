import type { Problem } from '../../fields.ts';

const CHARACTER_KINDS = [/\p{Ll}/u, /\p{Lu}/u, /\p{Nd}/u, /[^\p{L}\p{Nd}]/u];

export function passwordProblem(password: string): Problem {
  const broken = [];
  if (password.length < 8) broken.push('Password must be at least 8 characters');
  if (!CHARACTER_KINDS.every((kind) => kind.test(password))) {
    broken.push('Password must have one of each character: uppercase, lowercase, number, special');
  }
  return broken.join('. ') || undefined;
}

export const repeatedPasswordProblem = (password: string, repeated: string): Problem =>
  password === repeated ? undefined : 'Passwords must match';

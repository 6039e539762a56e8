import type { Check } from '../../../contract/exercises/checks/entities.ts';
import { counted } from '../../../contract/text.ts';

export function intervalInWords(seconds: number) {
  if (seconds === 0) return 'on demand';
  const span = seconds % 60 === 0 ? counted(seconds / 60, 'minute') : counted(seconds, 'second');
  return `every ${span.replace(/^1 /, '')}`;
}

export function checkInWords(check: Check) {
  if (check.Type === 'script') return `Script on ${check.System}`;
  if (check.Type === 'http')
    return `${check.Tls ? 'https' : 'http'}://${check.System}:${check.Port}${check.Path}`;
  return `Port ${check.Port} of ${check.System} is ${check.Type}`;
}

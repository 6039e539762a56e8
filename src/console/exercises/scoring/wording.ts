import type { RoundCount } from '../../../contract/exercises/scoring/entities.ts';
import { counted } from '../../../contract/text.ts';

const withSign = new Intl.NumberFormat(undefined, { signDisplay: 'exceptZero' });

export const signed = (points: number) => withSign.format(points);

export const roundsInWords = ({ Passed, Failed }: Pick<RoundCount, 'Passed' | 'Failed'>) =>
  `${Passed.toLocaleString()} of ${counted(Passed + Failed, 'round')} passed`;

import type { Problem } from '../../fields.ts';

export const amiFormatProblem = (ami: string): Problem =>
  /^ami-(?:[\da-f]{8}|[\da-f]{17})$/.test(ami) ? undefined : 'Not valid AMI';

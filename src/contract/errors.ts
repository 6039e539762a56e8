import { z } from 'zod';

/** Every failure the API reports, with its HTTP status. Programs branch on the code, never on the words. */
export const errorStatus = {
  invalid_input: 400,
  unauthenticated: 401,
  wrong_credentials: 401,
  sign_in_expired: 401,
  forbidden: 403,
  bad_origin: 403,
  bad_signature: 403,
  not_found: 404,
  unlicensed: 404,
  range_not_found: 404,
  system_not_found: 404,
  template_not_found: 404,
  event_not_found: 404,
  scenario_not_found: 404,
  conflict: 409,
  wrong_state: 409,
  not_supported: 409,
  other_user: 409,
  address_in_use: 409,
  resource_limits: 409,
  snapshot_limit: 409,
  storage_limit: 409,
  vpn_limit: 409,
  too_large: 413,
  unsupported_media_type: 415,
  rate_limited: 429,
  connection_limit: 429,
  abandoned: 499,
  internal: 500,
  system_unreachable: 502,
  system_refused: 502,
  parent_unavailable: 502,
  hosting_unavailable: 503,
  not_ready: 503,
  shutting_down: 503,
  disk_full: 507,
} as const;

export type ErrorCode = keyof typeof errorStatus;

/** Messages by field, keyed by the field's path in the input: `Name`, `Subnets.1.cidr`. */
export type FieldErrors = Record<string, string>;

/** Where a refusal sends the browser, under a parent platform. */
const onward = z.object({
  authorizationUrl: z.string().optional().describe('With `unauthenticated`: where to sign in'),
  returnToUrl: z.string().optional().describe('With `unlicensed`: the way back to the parent platform'),
});
type Onward = z.infer<typeof onward>;

export const errorReply = z.object({
  result: z.literal('error'),
  code: z.string().describe('Stable name of the failure'),
  message: z.string().describe('The cause, in words for a person'),
  fields: z.record(z.string(), z.string()).optional().describe('Messages by input field'),
  ...onward.shape,
});

/** A refusal meant for the caller. The server throws it, and the client throws it again on the other side. */
export class ApiError extends Error {
  readonly code: ErrorCode;
  readonly fields: FieldErrors | undefined;
  onward: Onward = {};

  constructor(code: ErrorCode, message: string, fields?: FieldErrors) {
    super(message);
    this.name = 'ApiError';
    this.code = code;
    this.fields = fields;
  }

  pointingTo(where: Onward) {
    this.onward = where;
    return this;
  }

  /** A refusal that a form shows beside one field. */
  static onField(field: string, message: string, code: ErrorCode = 'invalid_input') {
    return new ApiError(code, message, { [field]: message });
  }
}

/** Throws for the fields whose check found a problem. The first problem is the error's message. */
export function rejectProblems(
  problems: Record<string, string | undefined>,
  code: ErrorCode = 'invalid_input',
) {
  const found = Object.entries(problems).filter((entry): entry is [string, string] => entry[1] !== undefined);
  if (found[0]) throw new ApiError(code, found[0][1], Object.fromEntries(found));
}

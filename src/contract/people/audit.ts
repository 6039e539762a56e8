import { z } from 'zod';
import { withAbility } from '../access.ts';
import { get } from '../endpoint.ts';
import { epochMs, pagination, paging } from '../fields.ts';

export const AUDIT_DAYS = 400;

/** The outcome of a call that is still under way, or that the server did not live to finish. */
export const UNFINISHED = 'unfinished';

export const NOT_REFUSED = ['success', UNFINISHED];

const auditEntry = z.object({
  Id: z.string(),
  Time: epochMs,
  Email: z.string().describe('Who did it. Empty for a failed sign-in that names no account'),
  Organisation: z.string(),
  Address: z.string().describe('The IP address that the call came from'),
  Action: z.string().describe("The call's path"),
  Outcome: z.string().describe('`success`, `unfinished`, or the code of the refusal'),
  Target: z.string().describe('The range, system or other thing, by the name that it had then'),
  Details: z.string(),
});
export type AuditEntry = z.infer<typeof auditEntry>;

export const auditOutcome = z.enum(['success', 'refused']);

const filter = { search: paging().search, outcome: auditOutcome.optional() };

export const listAudit = get('audit', {
  summary: "Who did what, newest first: in the caller's organisation, or for an operator in all of them",
  access: withAbility('canViewAuditLog'),
  input: z.object({ ...paging(), ...filter }),
  output: z.object({ Entries: z.array(auditEntry), pagination }),
});

export const exportAudit = get('audit/export', {
  summary: 'The matching entries of the audit log as CSV',
  access: withAbility('canViewAuditLog'),
  audit: true,
  input: z.object(filter),
  output: z.string(),
});

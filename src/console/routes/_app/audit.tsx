import { createFileRoute } from '@tanstack/react-router';
import { z } from 'zod';
import { auditOutcome } from '../../../contract/people/audit.ts';
import { requireAbility } from '../../api/user.ts';
import { AuditPage } from '../../people/audit/AuditPage.tsx';

export const Route = createFileRoute('/_app/audit')({
  validateSearch: z.object({ outcome: auditOutcome.optional().catch(undefined) }),
  beforeLoad: requireAbility('canViewAuditLog'),
  component: AuditPage,
});

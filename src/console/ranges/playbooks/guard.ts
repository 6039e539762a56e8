import { redirect } from '@tanstack/react-router';
import type { User } from '../../api/user.ts';

/** A `beforeLoad` for the pages that exist only while the organisation has playbooks. */
export function requirePlaybooks({ context }: { context: { user: User } }): void {
  if (!context.user.Features.ansiblePlaybooks) throw redirect({ to: '/labs', replace: true });
}

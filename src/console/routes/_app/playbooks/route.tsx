import { createFileRoute } from '@tanstack/react-router';
import { requirePlaybooks } from '../../../ranges/playbooks/guard.ts';

export const Route = createFileRoute('/_app/playbooks')({ beforeLoad: requirePlaybooks });

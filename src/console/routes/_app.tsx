import { createFileRoute } from '@tanstack/react-router';
import { requireUser } from '../api/user.ts';
import { Shell } from '../app/Shell.tsx';

export const Route = createFileRoute('/_app')({ beforeLoad: requireUser, component: Shell });

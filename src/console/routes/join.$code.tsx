import { createFileRoute } from '@tanstack/react-router';
import { JoinPage } from '../exercises/teams/JoinPage.tsx';

export const Route = createFileRoute('/join/$code')({ component: JoinPage });

import { createFileRoute } from '@tanstack/react-router';
import { JoinCodePage } from '../exercises/teams/JoinCodePage.tsx';

export const Route = createFileRoute('/join/')({ component: () => <JoinCodePage /> });

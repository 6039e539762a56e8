import { createFileRoute } from '@tanstack/react-router';
import { ScoreboardPage } from '../exercises/scoring/ScoreboardPage.tsx';

export const Route = createFileRoute('/scoreboard/$eventId')({ component: ScoreboardPage });

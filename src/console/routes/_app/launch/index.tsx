import { createFileRoute } from '@tanstack/react-router';
import { LaunchPage } from '../../../library/launch/LaunchPage.tsx';

export const Route = createFileRoute('/_app/launch/')({ component: LaunchPage });

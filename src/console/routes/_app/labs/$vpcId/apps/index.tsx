import { createFileRoute } from '@tanstack/react-router';
import { AppsPage } from '../../../../../ranges/apps/AppsPage.tsx';

export const Route = createFileRoute('/_app/labs/$vpcId/apps/')({ component: AppsPage });

import { createFileRoute } from '@tanstack/react-router';
import { AppPage } from '../../../../../../ranges/apps/AppPage.tsx';

export const Route = createFileRoute('/_app/labs/$vpcId/apps/$appId/')({ component: AppPage });

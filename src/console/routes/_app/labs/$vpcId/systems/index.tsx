import { createFileRoute } from '@tanstack/react-router';
import { SystemsPage } from '../../../../../pages/systems/SystemsPage.tsx';

export const Route = createFileRoute('/_app/labs/$vpcId/systems/')({ component: SystemsPage });

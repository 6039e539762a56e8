import { createFileRoute } from '@tanstack/react-router';
import { SystemLayout } from '../../../../../../pages/systems/SystemLayout.tsx';

export const Route = createFileRoute('/_app/labs/$vpcId/systems/$instanceId')({ component: SystemLayout });

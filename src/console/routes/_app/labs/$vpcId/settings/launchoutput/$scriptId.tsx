import { createFileRoute } from '@tanstack/react-router';
import { ScriptOutputPage } from '../../../../../../ranges/scripts/ScriptOutputPage.tsx';

export const Route = createFileRoute('/_app/labs/$vpcId/settings/launchoutput/$scriptId')({
  component: ScriptOutputPage,
});

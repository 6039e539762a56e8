import { Text } from '@mantine/core';
import { IconArrowLeft } from '@tabler/icons-react';
import { useQuery } from '@tanstack/react-query';
import { Navigate, useParams } from '@tanstack/react-router';
import { Loaded } from '../../api/Loaded.tsx';
import { ButtonLink } from '../../ui/links.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { useRange } from '../lifecycle/queries.ts';
import { scriptOutputQuery } from './queries.ts';
import { RunScriptButton } from './ScriptActions.tsx';
import { ScriptStatus } from './ScriptStatus.tsx';
import classes from './ScriptOutputPage.module.css';

const Output = ({ vpcId, scriptId }: { vpcId: string; scriptId: string }) => (
  <Loaded query={useQuery(scriptOutputQuery(vpcId, scriptId))} failure="Failed to load script output">
    {({ Output: text, Result }) => {
      if (text) return <pre className={classes.output}>{text}</pre>;
      const toCome = Result === 'pending' || Result === 'running';
      return (
        <Text c="dimmed">
          {toCome
            ? 'The output appears here when the script ends. Activity shows it live.'
            : 'There is no output.'}
        </Text>
      );
    }}
  </Loaded>
);

export function ScriptOutputPage() {
  const { vpcId, scriptId } = useParams({ from: '/_app/labs/$vpcId/settings/launchoutput/$scriptId' });
  const range = useRange();
  const system = range.Systems.find(({ LaunchScript }) => LaunchScript?.Id === scriptId);
  if (!system?.LaunchScript)
    return <Navigate to="/labs/$vpcId/settings/general" params={{ vpcId }} replace />;

  const actions = (
    <>
      <ScriptStatus result={system.LaunchScript.Result} />
      <RunScriptButton range={range} system={system} />
      <ButtonLink
        to="/labs/$vpcId/settings/general"
        params={{ vpcId }}
        variant="default"
        size="xs"
        leftSection={<IconArrowLeft size={15} />}
      >
        Back to settings
      </ButtonLink>
    </>
  );
  return (
    <Panel title={`Launch script output of ${system.Name}`} actions={actions}>
      <Output vpcId={vpcId} scriptId={scriptId} />
    </Panel>
  );
}

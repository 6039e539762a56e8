import { updateScenarioFlags } from '../../../contract/exercises/scenarios/endpoints.ts';
import { useAction } from '../../api/action.ts';
import { useTemplateSystems } from '../events/TemplateField.tsx';
import { FlagEditor } from '../flags/FlagEditor.tsx';
import { isAboutAFlag } from '../flags/refusals.ts';
import { useScenario } from './queries.ts';

export function ScenarioTasksPage() {
  const { ScenarioId: id, Flags, FlagsVersion, TemplateId, abilities } = useScenario();
  const save = useAction(updateScenarioFlags, {
    failure: 'Failed to update tasks',
    success: 'Tasks saved',
    onError: isAboutAFlag,
  });
  return (
    <FlagEditor
      noun="Task"
      owner={{ scenarioId: id }}
      list={{ Flags, FlagsVersion }}
      canBeDynamic={abilities.canCreateDynamicFlags}
      systems={useTemplateSystems(TemplateId)}
      onSave={abilities.canEdit ? (list) => save.mutateAsync({ id, ...list }) : undefined}
    />
  );
}

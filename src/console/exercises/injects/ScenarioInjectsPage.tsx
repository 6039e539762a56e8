import { useQuery } from '@tanstack/react-query';
import { updateScenarioInjects } from '../../../contract/exercises/injects/endpoints.ts';
import { useAction } from '../../api/action.ts';
import { Loaded } from '../../api/Loaded.tsx';
import { useTemplateSystems } from '../events/TemplateField.tsx';
import { useScenario } from '../scenarios/queries.ts';
import { InjectEditor } from './InjectEditor.tsx';
import { scenarioInjectsQuery } from './queries.ts';

export function ScenarioInjectsPage() {
  const { ScenarioId: id, TemplateId, abilities } = useScenario();
  const systems = useTemplateSystems(TemplateId);
  const save = useAction(updateScenarioInjects, {
    failure: 'Failed to update injects',
    success: 'Injects saved',
  });
  return (
    <Loaded query={useQuery(scenarioInjectsQuery(id))} failure="Failed to load injects">
      {(list) => (
        <InjectEditor
          list={list}
          systems={systems}
          onSave={abilities.canEdit ? (edited) => save.mutateAsync({ id, ...edited }) : undefined}
        />
      )}
    </Loaded>
  );
}

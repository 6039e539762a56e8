import * as api from '../../../contract/exchange/bundles/endpoints.ts';
import { type ExerciseServices, handle, handleRaw } from '../../exercises/services.ts';
import type { Feature } from '../../platform/http/routes.ts';
import { prepareBundle, sendBundle } from './export.ts';
import { importBundle } from './import.ts';

export const bundles: Feature<ExerciseServices> = {
  routes: [
    handle(api.exportTemplate, (services, { actor, template }) =>
      prepareBundle(services, actor, { ...template, kind: 'template', templateId: template.id }),
    ),
    handle(api.exportScenario, (services, { actor, scenario }) =>
      prepareBundle(services, actor, { ...scenario, kind: 'scenario' }),
    ),
    handle(api.exportEvent, (services, { actor, event }) =>
      prepareBundle(services, actor, { ...event, kind: 'event' }),
    ),
    handleRaw(api.downloadBundle, (services, { input }, reply) => sendBundle(services, reply, input.ticket)),
    handleRaw(api.importBundle, importBundle),
  ],
};

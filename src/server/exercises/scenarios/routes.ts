import * as api from '../../../contract/exercises/scenarios/endpoints.ts';
import { addScenarioFile as addFile } from '../../../contract/library/range-files/endpoints.ts';
import type { Feature } from '../../platform/http/routes.ts';
import { type PictureColumns, savePicture, sendPicture } from '../../platform/transfers/downloads.ts';
import { saveFlags } from '../model/flags.ts';
import { changeScenario, setColumns } from '../model/scenarios.ts';
import { type ExerciseServices, handle, handleRaw } from '../services.ts';
import { createScenario, updateScenario, updateSuggestedLabs } from './edit.ts';
import { addScenarioFile } from './install.ts';
import { getScenario, listScenarios } from './present.ts';
import { deleteScenario, publishingJobs, publishScenario } from './publish.ts';

const setImage = (services: ExerciseServices, id: string, picture: PictureColumns) =>
  changeScenario(services, id, (tx) => setColumns(tx, id, picture));

export const scenarios: Feature<ExerciseServices> = {
  jobs: publishingJobs,
  routes: [
    handle(api.listScenarios, listScenarios),
    handle(api.createScenario, createScenario),
    handle(addFile, addScenarioFile),
    handle(api.getScenario, getScenario),
    handle(api.updateScenario, updateScenario),
    handle(api.updateSuggestedLabs, updateSuggestedLabs),
    handle(api.publishScenario, publishScenario),
    handle(api.deleteScenario, deleteScenario),

    handle(api.updateScenarioFlags, (services, { input }) =>
      changeScenario(services, input.id, (tx) => saveFlags(tx, services.secrets, input.id, input)),
    ),

    handle(api.updateScenarioImage, async (services, { input }) =>
      setImage(services, input.id, await savePicture(services, input)),
    ),

    handle(api.deleteScenarioImage, (services, { input }) =>
      setImage(services, input.id, { imageId: null, imageType: null }),
    ),

    handleRaw(api.getScenarioImage, (services, { scenario, input }, reply) =>
      sendPicture(services, reply, scenario, input.v),
    ),
  ],
};

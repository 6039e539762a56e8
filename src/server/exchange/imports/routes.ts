import * as api from '../../../contract/exchange/imports/endpoints.ts';
import { type ExerciseServices, handle, type Handler, handleRaw } from '../../exercises/services.ts';
import type { Feature } from '../../platform/http/routes.ts';
import { customImagesOf } from '../../ranges/images/catalog.ts';
import { importEvent, importTasks } from './events.ts';
import { convertLudusConfig } from './ludus/convert.ts';
import { importRoster } from './roster.ts';

const convertLudus: Handler<typeof api.convertLudus> = async ({ db, providers }, { actor, input }) => {
  const hosts = [...providers.values()];
  const images = await Promise.all(
    hosts.map(async (host) => [...host.images(), ...(await customImagesOf(db, actor, host.id))]),
  );
  const labels = new Map(images.flat().map(({ Id, Name, Custom }) => [Custom ? Name : Id, Name]));
  const converted = convertLudusConfig({
    path: input.Path,
    bytes: Buffer.from(input.Base64, 'base64'),
    name: input.Name,
    images: input.Images,
    offered: { images: [...labels.keys()], types: hosts[0]?.types ?? [] },
  });
  return { ...converted, Choices: Array.from(labels, ([Image, Label]) => ({ Image, Label })) };
};

const succeeded = async (outcome: Promise<object>) => ({ result: 'success', ...(await outcome) });

export const imports: Feature<ExerciseServices> = {
  routes: [
    handleRaw(api.importEvent, (services, call) => succeeded(importEvent(services, call))),
    handleRaw(api.importTasks, (services, call) => succeeded(importTasks(services, call))),
    handleRaw(api.importRoster, (services, call) => succeeded(importRoster(services, call))),
    handle(api.convertLudus, convertLudus),
  ],
};

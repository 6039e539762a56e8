import { streamChanges } from '../../../contract/changes.ts';
import { type Feature, handleStream } from './routes.ts';

export const changes: Feature = {
  routes: [
    handleStream(streamChanges, (services, { latest, send, closed }) => {
      closed.addEventListener('abort', services.changes.follow({ actor: () => latest().actor, send }));
    }),
  ],
};

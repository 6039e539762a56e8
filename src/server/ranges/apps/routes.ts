import { ApiError } from '../../../contract/errors.ts';
import * as api from '../../../contract/ranges/apps/endpoints.ts';
import { NO_APP_NAME, NO_APP_URL } from '../../../contract/ranges/apps/entities.ts';
import { type Tx, updateRow } from '../../platform/database/database.ts';
import type { Call, Feature } from '../../platform/http/routes.ts';
import { appNotFound, appsOf, insertApps } from '../model/apps.ts';
import { announceRange, lockRange } from '../model/intent.ts';
import { handle, type Handler, type RangeServices } from '../services.ts';
import { connectToApp } from './sessions.ts';

type Input = Call<typeof api.saveApp>['input'];

async function addApp(tx: Tx, { VpcId, Url, AppName, AppDesc = '', Attacker = false, Delete }: Input) {
  if (Delete) throw ApiError.onField('AppId', 'Name the app to delete');
  if (!Url) throw ApiError.onField('Url', NO_APP_URL);
  if (!AppName) throw ApiError.onField('AppName', NO_APP_NAME);
  const app = { name: AppName, description: AppDesc, url: Url, attacker: Attacker };
  const [AppId = ''] = await insertApps(tx, VpcId, [app]);
  return { AppId, narrowed: false };
}

async function changeApp(tx: Tx, AppId: string, input: Input) {
  const app = (await appsOf(tx, input.VpcId)).find(({ id }) => id === AppId);
  if (!app) throw appNotFound();
  if (input.Delete) {
    await tx.deleteFrom('apps').where('id', '=', AppId).execute();
    return { AppId, narrowed: true };
  }

  const {
    AppName: name,
    AppDesc: description,
    Url: url = app.url,
    Attacker: attacker = app.attacker,
  } = input;
  await updateRow(tx, 'apps', AppId, { name, description, url, attacker });
  const moved = new URL(url).origin !== new URL(app.url).origin;
  if (moved) await tx.deleteFrom('appSessions').where('appId', '=', AppId).execute();
  return { AppId, narrowed: moved || (app.attacker && !attacker) };
}

const saveApp: Handler<typeof api.saveApp> = async (services, { range, input }) => {
  const { AppId, narrowed } = await services.db.transaction().execute(async (tx) => {
    await lockRange(tx, range.id);
    return input.AppId ? changeApp(tx, input.AppId, input) : addApp(tx, input);
  });
  if (narrowed) services.authenticator.accessChanged();
  announceRange(services, range.id);
  return { AppId };
};

export const apps: Feature<RangeServices> = {
  routes: [handle(api.saveApp, saveApp), handle(api.connectToApp, connectToApp)],
};

import { expect, test } from 'vitest';
import { blankRange } from '../../../../test/support/ranges.ts';
import { useTestServer } from '../../../../test/support/server.ts';
import { saveParameters } from '../../../contract/ranges/scripts/endpoints.ts';

const server = useTestServer();

test('two people saving the parameters do not overwrite each other', async () => {
  const { call } = await server.addUser({ isManager: true });
  const range = await blankRange(call);
  const save = (Name: string, Version: string) =>
    call(saveParameters, { VpcId: range.VpcId, Parameters: [{ Name }], Version });
  const opened = (await range.read()).LaunchScriptParamsVersion;

  const { Version } = await save('FIRST', opened);
  await expect(save('SECOND', opened)).rejects.toMatchObject({ code: 'conflict' });
  expect(await range.read()).toMatchObject({
    LaunchScriptParams: [{ Name: 'FIRST' }],
    LaunchScriptParamsVersion: Version,
  });
  await save('THIRD', Version);
});

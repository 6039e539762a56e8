import { expect, test } from 'vitest';
import { blankRange, ended, finished } from '../../../../test/support/ranges.ts';
import { useTestServer } from '../../../../test/support/server.ts';
import { validateImageReference } from '../../../contract/ranges/images/endpoints.ts';
import { retryRange, setPower } from '../../../contract/ranges/lifecycle/endpoints.ts';

const server = useTestServer();

const failing = (verb: string, message: string) => {
  server.provider.before = (call) => (call.verb === verb ? Promise.reject(new Error(message)) : undefined);
};

test('a reference is pulled once, as a stage of the launch that can fail and be retried', async () => {
  const { call } = await server.addUser({ isCreator: true });
  const range = await blankRange(call);
  failing('importImage', 'The registry hung up');
  const added = await range.beginAdding({ ImageId: undefined, ImageAmi: 'team/app:1' });
  expect(await ended(call, added)).toMatchObject({
    Status: 'failed',
    Stages: [{ Name: 'Pull the image', Status: 'failed' }],
  });

  server.provider.before = undefined;
  await finished(call, call(retryRange, { VpcId: range.VpcId }));
  await finished(call, call(setPower, { VpcId: range.VpcId, Power: 'reboot' }));
  expect(await range.system(added.InstanceId)).toMatchObject({ State: 'running', OS: 'team/app:1' });
  expect(server.provider.calls.filter(({ verb }) => verb === 'importImage')).toHaveLength(2);
});

test('a reference that is malformed, or that the registry lacks, is refused with the reason', async () => {
  const { call } = await server.addUser({ isCreator: true });
  const range = await blankRange(call);
  failing('checkImageReference', 'manifest unknown');

  for (const AMI of ['--help', 'dir:/etc', 'App', 'a b', '']) {
    expect(await call(validateImageReference, { AMI }), AMI).toMatchObject({
      IsValid: false,
      ValidationMessage: expect.stringContaining('Not valid'),
    });
  }
  expect(await call(validateImageReference, { AMI: 'app:1' })).toMatchObject({
    IsValid: false,
    ValidationMessage: 'manifest unknown',
  });
  await expect(range.beginAdding({ ImageId: undefined, ImageAmi: 'app:1' })).rejects.toMatchObject({
    fields: { ImageAmi: 'AMI is not valid. manifest unknown' },
  });
  await expect(range.beginAdding({ ImageId: undefined })).rejects.toThrow(
    'You need to choose an operating system',
  );
  server.provider.before = undefined;
});

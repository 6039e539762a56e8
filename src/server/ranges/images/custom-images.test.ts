import { expect, test, vi } from 'vitest';
import { blankRange, finished } from '../../../../test/support/ranges.ts';
import { useTestServer } from '../../../../test/support/server.ts';
import { until } from '../../../../test/support/waiting.ts';
import { createImage, deleteImage } from '../../../contract/ranges/images/custom.ts';

const server = useTestServer();

test('an image that is deleted while a system is being added from it is refused at its field', async () => {
  const { call } = await server.addUser({ isManager: true });
  const range = await blankRange(call);
  const InstanceId = await range.add({ Name: 'web' });
  const { ImageId } = await finished(
    call,
    call(createImage, { VpcId: range.VpcId, InstanceId, Name: 'Web' }),
  );

  // The host is asked for room between the look at the image and the transaction.
  vi.spyOn(server.provider, 'shortage').mockImplementationOnce(async () => {
    await call(deleteImage, { ImageId });
    await until('its disk is collected', () => server.provider.disks.size === 0);
    return undefined;
  });
  await expect(range.add({ Name: 'copy', ImageId })).rejects.toMatchObject({
    fields: { ImageId: 'Your organisation has no such image' },
  });
});

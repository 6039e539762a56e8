import { sql } from 'kysely';
import { expect, test } from 'vitest';
import { connectAws, FakeAws } from '../../../../test/support/fake-aws.ts';
import { blankRange, finished } from '../../../../test/support/ranges.ts';
import { useTestServer } from '../../../../test/support/server.ts';
import { snapshotOf, templateOf } from '../../../../test/support/templates.ts';
import { createImage } from '../../../contract/ranges/images/custom.ts';
import awsLosses from '../../platform/database/migrations/aws-losses.ts';

const aws = new FakeAws();
const server = useTestServer({}, aws.load);

test('rows as they were stored before: custom AMIs become machines, and made disks are known', async () => {
  const manager = await server.addUser({ isManager: true });
  const { call } = manager;
  await connectAws(manager, '111111111111');
  aws.amis.set('ami-01234567', { name: 'dc', windows: false, diskGb: 8 });
  const places = [
    [await blankRange(call, { Host: 'us-east-1' }), { Name: 'cloud', ImageAmi: 'ami-01234567' }],
    [await blankRange(call), { Name: 'here' }],
  ] as const;
  for (const [{ VpcId, add }, system] of places) {
    await finished(call, call(createImage, { VpcId, InstanceId: await add(system), Name: system.Name }));
    await snapshotOf(call, VpcId);
    await templateOf(call, VpcId, { name: system.Name });
  }
  await places[0][0].add({ Name: 'reverting' });
  await places[0][0].add({ Name: 'going' });

  const tx = await server.services.db.startTransaction().execute();
  const read = async (query: string) =>
    (await sql.raw<{ line: string }>(query).execute(tx)).rows.map(({ line }) => line);
  const documents = `
    select contents::text as line from snapshots union all select blueprint::text from template_versions
    union all select system::text from custom_images order by 1`;
  try {
    const right = await read(documents);
    await sql
      .raw(`
      alter table installation_settings drop column paused;
      alter table systems drop column made_generation;
      update systems set kind = 'container';
      update systems set state = 'reverting', disk_generation = 2 where name = 'reverting';
      update systems set state = 'terminated' where name = 'going';
      update snapshots set contents = replace(contents::text, '"vm"', '"container"')::jsonb;
      update template_versions set blueprint = replace(blueprint::text, '"vm"', '"container"')::jsonb;
      update custom_images set system = system - 'kind' where name = 'cloud';
    `)
      .execute(tx);
    expect(await read(documents)).not.toEqual(right);

    await sql.raw(awsLosses).execute(tx);
    expect(await read(documents)).toEqual(right);
    expect(
      await read(
        `select concat_ws(' ', name, kind, state, made_generation) as line from systems where not admin_box order by 1`,
      ),
    ).toEqual([
      'cloud vm running 1',
      'going vm deleting 1',
      'here container running 1',
      'reverting vm reverting',
    ]);
  } finally {
    await tx.rollback().execute();
  }
});

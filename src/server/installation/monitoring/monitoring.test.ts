import { sql } from 'kysely';
import { expect, onTestFinished, test, vi } from 'vitest';
import { blankRange, ended } from '../../../../test/support/ranges.ts';
import { useTestServer } from '../../../../test/support/server.ts';
import { listenTo } from '../../../../test/support/streams.ts';
import { streamChanges } from '../../../contract/changes.ts';
import { getStatus } from '../../../contract/installation/operator/status.ts';
import { job } from '../../platform/database/jobs.ts';

const metricsToken = 'a-token-for-the-scraper';
const server = useTestServer({ metricsToken });

const get = (path: string, token?: string) =>
  fetch(server.url + path, { headers: token ? { authorization: `Bearer ${token}` } : {} });
const scrape = async () => (await (await get('/metrics', metricsToken)).text()).split('\n');

test("metrics are for the scraper's token and for operators", async () => {
  const { operator, manager } = await server.addUsers({
    operator: { isOperator: true },
    manager: { isManager: true },
  });
  const tokens = [undefined, `${metricsToken}x`, manager.token, operator.token, metricsToken];
  const replies = await Promise.all(tokens.map((token) => get('/metrics', token)));
  expect(replies.map(({ status }) => status)).toEqual([401, 401, 403, 200, 200]);
});

test("the status and the metrics follow every organisation's work, from running to failed", async () => {
  const { operator, creator } = await server.addUsers({
    operator: { isOperator: true },
    creator: { isCreator: true },
  });
  const range = await blankRange(creator.call, { Name: 'Theirs' });
  await listenTo(server.url, streamChanges, {}, creator.token);
  const held = server.provider.hold(({ verb }) => verb === 'startSystem');
  const adding = await range.beginAdding({ Type: 'medium' });
  await held.reached;

  const busy = await operator.call(getStatus, {});
  expect(busy).toMatchObject({
    Connections: { streams: 1, terminals: 0 },
    Hosts: [{ Id: 'local', Ready: true, Ranges: 1, Systems: 1, RAM: 2, vCPU: 2 }],
    Failures: { Total: 0 },
  });
  const running = busy.Running.Work.find(({ Id }) => Id === adding.OperationId);
  expect(running).toMatchObject({ RangeName: 'Theirs', Organisation: creator.organisationId });
  expect(running).not.toHaveProperty('VpcId');
  expect(running!.Detail).not.toBe('');

  held.release();
  await ended(creator.call, adding);
  server.provider.before = ({ verb }) =>
    verb === 'startSystem' && Promise.reject(new Error('No such kernel'));
  onTestFinished(() => void (server.provider.before = undefined));
  await ended(creator.call, range.beginAdding({ Name: 'second' }));
  const { db, jobs } = server.services;
  const failing = job('failing', () => Promise.reject(new Error('The mail server is away')));
  await jobs.start(server.services, [failing]);
  await jobs.enqueue(db, failing, {});
  jobs.wake(failing);

  await expect
    .poll(async () => (await operator.call(getStatus, {})).Failures.Work)
    .toMatchObject([
      { Title: 'failing', Detail: 'The mail server is away' },
      { RangeName: 'Theirs', Detail: expect.stringContaining('No such kernel') },
    ]);
  await sql`delete from pgboss.job where name = 'failing'`.execute(db);
  await get('/api/operations/op-none', creator.token);
  expect(await scrape()).toEqual(
    expect.arrayContaining([
      'tiltyard_database_up 1',
      'tiltyard_ranges{host="local"} 1',
      'tiltyard_connections{kind="streams"} 1',
      'tiltyard_work_failed_last_day 1',
      'tiltyard_http_requests_total{route="/api/operations/:id",status="404"} 1',
      expect.stringMatching(/^process_resident_memory_bytes \d+/),
    ]),
  );
});

test('the server is ready only with its database and a host, and the metrics say which is missing', async () => {
  const readiness = async () => {
    const reply = await get('/readyz');
    return [reply.status, await reply.json()];
  };
  expect(await readiness()).toMatchObject([200, { database: true, hosting: true }]);

  server.provider.setAvailable(false);
  expect(await readiness()).toMatchObject([503, { code: 'not_ready', database: true, hosting: false }]);
  expect(await scrape()).toContain('tiltyard_host_ready{host="local"} 0');
  server.provider.setAvailable(true);

  const away = vi
    .spyOn(server.services.db.getExecutor(), 'executeQuery')
    .mockRejectedValue(new Error('Away'));
  onTestFinished(() => away.mockRestore());
  expect(await readiness()).toMatchObject([503, { database: false, hosting: true }]);
  const lines = await scrape();
  expect(lines).toContain('tiltyard_database_up 0');
  expect(lines.join()).not.toContain('tiltyard_ranges');
  expect((await get('/healthz')).status).toBe(200);
});

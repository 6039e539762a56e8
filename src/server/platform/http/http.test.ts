import { expect, test } from 'vitest';
import { blankRange } from '../../../../test/support/ranges.ts';
import { useTestServer } from '../../../../test/support/server.ts';
import { signOut } from '../../../contract/people/auth/endpoints.ts';
import { job } from '../database/jobs.ts';

const server = useTestServer();

async function send(path: string, headers: Record<string, string>, body?: string) {
  const response = await fetch(server.url + path, {
    method: body === undefined ? 'GET' : 'POST',
    headers: { 'content-type': 'application/json', ...headers },
    body,
  });
  return { status: response.status, ...((await response.json()) as object) };
}

test('bad input is refused in the one shape, with its cause', async () => {
  const headers = { authorization: `Bearer ${(await server.addUser({ isManager: true })).token}` };
  const launch = (body: string, more = {}) => send('/api/lab/launch', { ...headers, ...more }, body);
  const refusal = (status: number, code: string, words: string) => ({
    status,
    result: 'error',
    code,
    message: expect.stringContaining(words),
  });

  expect(await launch('{"Name":')).toMatchObject(refusal(400, 'invalid_input', 'JSON'));
  expect(await launch('[]')).toMatchObject(refusal(400, 'invalid_input', 'expected object'));
  expect(await launch('{"Subnets":[{"name":"a"}]}')).toMatchObject(
    refusal(400, 'invalid_input', 'Subnets.0.cidr is required'),
  );
  expect(await launch(String.raw`{"Name":"a\u0000b"}`)).toMatchObject(
    refusal(400, 'invalid_input', 'Name holds a character'),
  );
  expect(await launch(String.raw`{"Variables":{"\ud800":""}}`)).toMatchObject({ status: 400 });
  expect(await launch(`{"Name":"${'a'.repeat(2e6)}"}`)).toMatchObject(refusal(413, 'too_large', 'large'));
  expect(await launch('Name=a', { 'content-type': 'text/plain' })).toMatchObject({ status: 415 });
  expect(await send('/api/labs?page=zero', headers)).toMatchObject({
    status: 400,
    fields: { page: expect.any(String) },
  });
  expect(await send('/api/operations/%E0', headers)).toMatchObject({ status: 400, result: 'error' });
  expect(await send('/api/nothing', headers)).toMatchObject(refusal(404, 'not_found', 'GET /api/nothing'));
});

test("a cookie counts only from the console's own origin", async () => {
  const cookie = `tiltyard_${server.services.config.port}=${(await server.addUser()).token}`;
  expect(await send('/api/getimages', { cookie, origin: server.url }, '')).toMatchObject({
    result: 'success',
  });
  for (const origin of ['http://127.0.0.1:1', 'https://elsewhere.example', 'null']) {
    expect(await send('/api/getimages', { cookie, origin }, ''), origin).toMatchObject({
      status: 403,
      code: 'bad_origin',
    });
  }
});

async function listen(token: string) {
  const response = await fetch(`${server.url}/api/stream`, { headers: { authorization: `Bearer ${token}` } });
  const stream = { text: '', ended: Promise.resolve() };
  stream.ended = (async () => {
    for await (const chunk of response.body!.pipeThrough(new TextDecoderStream())) stream.text += chunk;
  })();
  return stream;
}

test('the stream names a changed range to those who may see it, and ends with the sign-in', async () => {
  const creator = await server.addUser({ isCreator: true });
  const others = [
    await server.addUser({ organisationId: creator.organisationId }),
    await server.addUser({ isManager: true }),
  ];
  const [own, ...theirs] = await Promise.all([creator, ...others].map(({ token }) => listen(token)));

  const { VpcId } = await blankRange(creator.call);
  await expect.poll(() => own!.text).toContain(`data: {"topic":"range","id":"${VpcId}"}`);

  for (const user of [creator, ...others]) await user.call(signOut, {});
  await Promise.all([own!, ...theirs].map(({ ended }) => ended));
  expect(theirs.map(({ text }) => text).join('')).not.toContain(VpcId);
});

test('a job exists exactly when its transaction has committed', async () => {
  const { db, jobs } = server.services;
  const ran: string[] = [];
  const note = job<{ text: string }>('note', async (_services, { text }) => void ran.push(text));
  await jobs.start(server.services, [note]);

  const rolledBack = db.transaction().execute(async (tx) => {
    await jobs.enqueue(tx, note, { text: 'rolled back' });
    throw new Error('No');
  });
  await expect(rolledBack).rejects.toThrow('No');
  await db.transaction().execute((tx) => jobs.enqueue(tx, note, { text: 'committed' }));
  jobs.wake(note);
  await expect.poll(() => ran).toEqual(['committed']);
});

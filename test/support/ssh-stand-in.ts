import { once } from 'node:events';
import { type AddressInfo, connect } from 'node:net';
import ssh2 from 'ssh2';
import { onTestFinished, vi } from 'vitest';
import type { TestServer } from './server.ts';

/** The next dials reach an SSH server with the system's own host key, as root in that system could run. */
export async function answerSsh(
  server: TestServer,
  systemId: string,
  onSession: (session: ssh2.Session) => void,
  dials = 1,
) {
  const { db, secrets } = server.services;
  const system = await db
    .selectFrom('systems')
    .selectAll()
    .where('id', '=', systemId)
    .executeTakeFirstOrThrow();
  const standIn = new ssh2.Server({ hostKeys: [secrets.open(system.sealedHostKey)] }, (connection) =>
    connection
      .on('error', () => {})
      .on('authentication', (attempt) => attempt.accept())
      .on('session', (accept) => onSession(accept())),
  );
  await once(standIn.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void standIn.close());
  const { port } = standIn.address() as AddressInfo;
  for (let n = 0; n < dials; n += 1)
    vi.spyOn(server.provider, 'dial').mockImplementationOnce(async () => connect(port, '127.0.0.1'));
}

import { createTransport } from 'nodemailer';
import pLimit from 'p-limit';
import { isLoopback } from '../../../contract/ranges/network/addresses.ts';
import { hasCode, messageOf } from '../../../os/errors.ts';
import type { Config } from '../config.ts';
import type { PlatformServices } from '../services.ts';

export interface Mail {
  to: string;
  subject: string;
  /** Plain text, so that a name inside it can never be markup. */
  text: string;
}

export interface MailFailure {
  /** A whole sentence, for whoever sent the mail. */
  reason: string;
  /** Another try would fail too. */
  final: boolean;
}

const PATIENCE = { connectionTimeout: 10_000, greetingTimeout: 10_000, socketTimeout: 20_000 };
const CONNECTIONS = 4;
/** Someone is waiting for the reply, so no mail of a batch is begun after this. */
const BATCH_MS = 25_000;

/** Mail carries passwords and codes, so it leaves this machine only under TLS. The URL's own options win. */
function connect({ smtpUrl: url }: Config) {
  if (!url) throw new Error('Mail is waiting, but TILTYARD_SMTP_URL is no longer set');
  const requireTLS = !isLoopback(new URL(url).hostname.replaceAll(/[[\]]/g, ''));
  return createTransport({ url, requireTLS, pool: true, maxConnections: CONNECTIONS, ...PATIENCE });
}

/** The reply code, if it is this recipient or message that was refused, and not we. */
const refusalOf = (error: unknown) =>
  error instanceof Error &&
  'responseCode' in error &&
  'command' in error &&
  ['RCPT TO', 'DATA'].includes(String(error.command))
    ? Number(error.responseCode)
    : undefined;

function failureOf(error: unknown): MailFailure {
  const refusal = refusalOf(error);
  let what = refusal ? 'refused the mail' : 'could not be used';
  if (hasCode(error, 'ETLS')) what = 'offered no encrypted connection, so nothing was sent';
  return { reason: `The mail server ${what}. ${messageOf(error)}`, final: (refusal ?? 0) >= 500 };
}

/** So it is after a restore, until an operator resumes it. */
export const isMailPaused = ({ installation }: Pick<PlatformServices, 'installation'>) =>
  installation.settings().paused.includes('mail');

/** Hands mails to the SMTP server, and gives for each one its failure, or nothing if the server took it. */
export async function deliver(
  services: Pick<PlatformServices, 'config' | 'log' | 'installation'>,
  mails: readonly Mail[],
) {
  if (isMailPaused(services))
    return mails.map((): MailFailure => ({ reason: 'Mail is paused.', final: false }));
  const { config, log } = services;
  const transport = connect(config);
  const from = config.mailFrom ?? { name: 'Tiltyard', address: `tiltyard@${new URL(config.url).hostname}` };
  const late = AbortSignal.timeout(BATCH_MS);
  /** Trouble with the server itself would only repeat for every mail. */
  let outage: MailFailure | undefined;

  async function send({ to, ...mail }: Mail): Promise<MailFailure | undefined> {
    if (outage) return outage;
    if (late.aborted) return { reason: 'The mail server was too slow to take every mail.', final: false };
    try {
      const headers = { 'Auto-Submitted': 'auto-generated' };
      await transport.sendMail({ ...mail, from, to: { name: '', address: to }, headers });
      return undefined;
    } catch (error) {
      log.warn({ err: error, to }, 'A mail was not sent');
      if (!refusalOf(error)) outage = failureOf(error);
      return failureOf(error);
    }
  }
  const slot = pLimit(CONNECTIONS);
  return Promise.all(mails.map((mail) => slot(send, mail))).finally(() => transport.close());
}

/** Whether the SMTP server lets us in. It is told of no recipient. */
export async function acceptsMail({ config, log }: Pick<PlatformServices, 'config' | 'log'>) {
  const transport = connect(config);
  return transport
    .verify()
    .catch((error: unknown) => {
      log.warn({ err: error }, 'The mail server could not be used');
      return false;
    })
    .finally(() => transport.close());
}

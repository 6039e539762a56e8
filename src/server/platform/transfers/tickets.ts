import { ApiError } from '../../../contract/errors.ts';
import type { PlatformServices } from '../services.ts';

const VALID_MS = 5 * 60_000;

type Signer = Pick<PlatformServices, 'secrets' | 'now'>;

interface Ticket<Data> {
  purpose: string;
  expires: number;
  data: Data;
}

/** What makes an address signed: its bearer may do one thing for a few minutes, and cannot read or alter it. */
export function tickets<Data>(purpose: string) {
  function unseal({ secrets }: Signer, text: string) {
    try {
      return JSON.parse(secrets.open(text)) as Ticket<Data>;
    } catch {
      return undefined;
    }
  }

  return {
    issue: ({ secrets, now }: Signer, data: Data) =>
      secrets.seal(
        JSON.stringify({ purpose, expires: now().getTime() + VALID_MS, data } satisfies Ticket<Data>),
      ),

    redeem(signer: Signer, text: string) {
      const ticket = unseal(signer, text);
      if (ticket?.purpose !== purpose || ticket.expires < signer.now().getTime())
        throw new ApiError('bad_signature', 'This address is not valid, or has expired. Ask for a new one');
      return ticket.data;
    },
  };
}

import { createHash } from 'node:crypto';

/** A Linux system's `/etc/machine-id`. It follows the system, so a revert keeps it and a copy has another. */
export const machineIdOf = (systemId: string) =>
  createHash('sha256').update(systemId).digest('hex').slice(0, 32);

import { z } from 'zod';
import { PROTOCOLS } from '../../../contract/ranges/network/traffic.ts';

/** The traffic check, as the page's address keeps it: `from` is a system's id, and `to` an address. */
export const questionSearch = z.object({
  from: z.string().optional().catch(undefined),
  to: z.string().optional().catch(undefined),
  protocol: z.enum(PROTOCOLS).optional().catch(undefined),
  port: z.int().min(0).max(65535).optional().catch(undefined),
});

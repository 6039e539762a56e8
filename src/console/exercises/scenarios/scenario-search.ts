import { z } from 'zod';

/** For the pages that create something from a scenario. */
export const scenarioSearch = z.object({ scenario: z.string().optional().catch(undefined) });

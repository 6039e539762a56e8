import { listEventTerminals, listTerminals } from '../../../contract/connect/terminals/endpoints.ts';
import { apiQuery, load } from '../../api/query.ts';
import { loadRange } from '../../ranges/lifecycle/queries.ts';

const freshness = { topics: [{ topic: 'terminals' }], poll: 'detail' as const };

export const terminalsQuery = (VpcId: string) => apiQuery(listTerminals, { VpcId }, freshness);

export const eventTerminalsQuery = (eventId: string) => apiQuery(listEventTerminals, { eventId }, freshness);

export async function loadWatched(vpcId: string, terminalId: string) {
  const range = await loadRange(vpcId);
  const open = range.abilities.canWatchTerminals ? (await load(terminalsQuery(vpcId))).Terminals : [];
  return { range, terminal: open.find(({ TerminalId }) => TerminalId === terminalId) };
}

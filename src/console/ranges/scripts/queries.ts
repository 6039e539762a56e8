import { getScriptOutput, listScripts } from '../../../contract/ranges/scripts/endpoints.ts';
import { apiQuery } from '../../api/query.ts';

export const scriptsQuery = (VpcId: string) =>
  apiQuery(listScripts, { VpcId }, { topics: [{ topic: 'range', id: VpcId }], poll: 'detail' });

export const scriptOutputQuery = (vpcId: string, scriptId: string) =>
  apiQuery(getScriptOutput, { vpcId, scriptId }, { topics: [{ topic: 'range', id: vpcId }], poll: 'detail' });

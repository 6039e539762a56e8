import { listEventTerminals } from '../../src/contract/connect/terminals/endpoints.ts';
import type { Endpoint, InputOf } from '../../src/contract/endpoint.ts';
import { listTeamChecks } from '../../src/contract/exercises/checks/endpoints.ts';
import { getEvent, listEvents, listOwnEvents } from '../../src/contract/exercises/events/endpoints.ts';
import { listTeams, suggestParticipants } from '../../src/contract/exercises/events/teams.ts';
import { listScenarios } from '../../src/contract/exercises/scenarios/endpoints.ts';
import { listSubmissions } from '../../src/contract/exercises/scoring/control.ts';
import { getScoreboard, getScores } from '../../src/contract/exercises/scoring/endpoints.ts';
import { getReport } from '../../src/contract/exercises/scoring/report.ts';
import { listTeamRanges } from '../../src/contract/exercises/team-ranges/endpoints.ts';
import { listOrganisations } from '../../src/contract/installation/operator/endpoints.ts';
import { exportRangeFile } from '../../src/contract/library/range-files/endpoints.ts';
import { listTemplates } from '../../src/contract/library/templates/endpoints.ts';
import { listAudit } from '../../src/contract/people/audit.ts';
import { getUserInfo } from '../../src/contract/people/auth/endpoints.ts';
import { getUser, listUsers } from '../../src/contract/people/users/endpoints.ts';
import { listPermissions } from '../../src/contract/people/users/permissions.ts';
import { listDocuments } from '../../src/contract/ranges/documents/endpoints.ts';
import { getRange, listRanges } from '../../src/contract/ranges/lifecycle/endpoints.ts';
import { listOperations } from '../../src/contract/ranges/operations/endpoints.ts';
import { listScripts } from '../../src/contract/ranges/scripts/endpoints.ts';
import { getImages } from '../../src/contract/ranges/systems/endpoints.ts';
import { listVpnConfigs } from '../../src/contract/ranges/vpn/endpoints.ts';

const read = <E extends Endpoint>(endpoint: E, input: InputOf<E>) => ({ endpoint, input });

/** The calls whose replies grow with an installation, as its operator makes them. */
export const listsOf = ({ vpcId, eventId, userId }: Record<'vpcId' | 'eventId' | 'userId', string>) => ({
  'Who is signed in': read(getUserInfo, {}),
  Ranges: read(listRanges, {}),
  'Ranges, searched': read(listRanges, { search: '7' }),
  'A range': read(getRange, { vpcId }),
  "A range's work": read(listOperations, { vpcId }),
  "A range's people": read(listPermissions, { vpcId }),
  "A range's documents": read(listDocuments, { vpcId }),
  "A range's scripts": read(listScripts, { VpcId: vpcId }),
  "A range's VPN configs": read(listVpnConfigs, { vpcId }),
  'A range as a file': read(exportRangeFile, { VpcId: vpcId }),
  Images: read(getImages, {}),
  Templates: read(listTemplates, {}),
  Scenarios: read(listScenarios, {}),
  Users: read(listUsers, {}),
  'A user': read(getUser, { userId }),
  Organisations: read(listOrganisations, {}),
  'The audit log': read(listAudit, {}),
  Events: read(listEvents, {}),
  'Own events': read(listOwnEvents, {}),
  'An event': read(getEvent, { eventId }),
  Teams: read(listTeams, { eventId }),
  'Teams, searched': read(listTeams, { eventId, search: '7' }),
  Candidates: read(suggestParticipants, { eventId, search: 'u' }),
  "Teams' ranges": read(listTeamRanges, { eventId }),
  "Teams' checks": read(listTeamChecks, { eventId }),
  "Teams' terminals": read(listEventTerminals, { eventId }),
  Scores: read(getScores, { eventId, admin: true }),
  'The scoreboard': read(getScoreboard, { eventId }),
  Submissions: read(listSubmissions, { eventId }),
  'Submissions, searched': read(listSubmissions, { eventId, search: '7' }),
  'The report': read(getReport, { eventId }),
});

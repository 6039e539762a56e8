import accounts from './accounts.ts';
import apps from './apps.ts';
import awsLosses from './aws-losses.ts';
import aws from './aws.ts';
import captures from './captures.ts';
import checks from './checks.ts';
import containment from './containment.ts';
import databaseId from './database-id.ts';
import diskAccounts from './disk-accounts.ts';
import documents from './documents.ts';
import eventPauses from './event-pauses.ts';
import eventVersions from './event-versions.ts';
import events from './events.ts';
import fairScoring from './fair-scoring.ts';
import hosts from './hosts.ts';
import imageImports from './image-imports.ts';
import launchValues from './launch-values.ts';
import malwareRanges from './malware-ranges.ts';
import people from './people.ts';
import playbooks from './playbooks.ts';
import pulls from './pulls.ts';
import ranges from './ranges.ts';
import scenarios from './scenarios.ts';
import scoring from './scoring.ts';
import settings from './settings.ts';
import signIn from './sign-in.ts';
import teamCodes from './team-codes.ts';
import teamRanges from './team-ranges.ts';
import unreachableSystems from './unreachable-systems.ts';
import versionDocuments from './version-documents.ts';
import virtualMachines from './virtual-machines.ts';
import vpn from './vpn.ts';

/** Applied in this order. A released migration is never changed: add another at the end. */
export const migrations: Record<string, string> = {
  accounts,
  ranges,
  documents,
  settings,
  signIn,
  people,
  captures,
  events,
  pulls,
  scenarios,
  teamRanges,
  apps,
  scoring,
  virtualMachines,
  vpn,
  playbooks,
  aws,
  imageImports,
  containment,
  checks,
  eventVersions,
  eventPauses,
  teamCodes,
  databaseId,
  launchValues,
  diskAccounts,
  versionDocuments,
  fairScoring,
  malwareRanges,
  unreachableSystems,
  awsLosses,
  hosts,
};

import { cachedLogons } from './connect/cached-logons/routes.ts';
import { desktops } from './connect/desktops/routes.ts';
import { screens } from './connect/desktops/screen.ts';
import { systemFiles } from './connect/system-files/routes.ts';
import { terminals } from './connect/terminals/routes.ts';
import { tunnels } from './connect/tunnels/routes.ts';
import { bundles } from './exchange/bundles/routes.ts';
import { imports } from './exchange/imports/routes.ts';
import { checks } from './exercises/checks/routes.ts';
import { events } from './exercises/events/routes.ts';
import { injects } from './exercises/injects/routes.ts';
import { reports } from './exercises/reports/routes.ts';
import { scenarios } from './exercises/scenarios/routes.ts';
import { scoringControl } from './exercises/scoring/control.ts';
import { scoring } from './exercises/scoring/routes.ts';
import type { ExerciseServices } from './exercises/services.ts';
import { teamRanges } from './exercises/team-ranges/routes.ts';
import { joining } from './exercises/teams/joining.ts';
import { teams } from './exercises/teams/routes.ts';
import { techniques } from './exercises/techniques/routes.ts';
import { awsAccounts } from './installation/aws/routes.ts';
import { backup } from './installation/backup/pack.ts';
import { monitoring } from './installation/monitoring/routes.ts';
import { operator } from './installation/operator/routes.ts';
import { peopleAcrossWings } from './installation/people/routes.ts';
import { rangeList } from './installation/range-list.ts';
import { hosting } from './library/launch.ts';
import { rangeFiles } from './library/range-files/routes.ts';
import { templates } from './library/templates/routes.ts';
import { account } from './people/account/routes.ts';
import { audit } from './people/audit.ts';
import { auth } from './people/auth/routes.ts';
import { sso } from './people/sso/routes.ts';
import { permissions } from './people/users/permissions.ts';
import { users } from './people/users/routes.ts';
import { changes } from './platform/http/change-stream.ts';
import type { Feature } from './platform/http/routes.ts';
import { files } from './platform/transfers/routes.ts';
import { apps } from './ranges/apps/routes.ts';
import { documents } from './ranges/documents/routes.ts';
import { imageImports } from './ranges/images/import-routes.ts';
import { images } from './ranges/images/routes.ts';
import { ranges } from './ranges/lifecycle/routes.ts';
import { settings } from './ranges/lifecycle/settings.ts';
import { network } from './ranges/network/routes.ts';
import { playbooks } from './ranges/playbooks/routes.ts';
import { scripts } from './ranges/scripts/routes.ts';
import { snapshots } from './ranges/snapshots/routes.ts';
import { systems } from './ranges/systems/routes.ts';
import { vpn } from './ranges/vpn/routes.ts';

const wings = {
  platform: [changes, files],
  people: [account, audit, auth, permissions, sso, users],
  ranges: [
    apps,
    documents,
    imageImports,
    images,
    network,
    playbooks,
    ranges,
    scripts,
    settings,
    snapshots,
    systems,
    vpn,
  ],
  connect: [cachedLogons, desktops, screens, systemFiles, terminals, tunnels],
  library: [hosting, rangeFiles, templates],
  exercises: [
    checks,
    events,
    injects,
    joining,
    reports,
    scenarios,
    scoring,
    scoringControl,
    teamRanges,
    teams,
    techniques,
  ],
  exchange: [bundles, imports],
  installation: [awsAccounts, backup, monitoring, operator, peopleAcrossWings, rangeList],
};

export const features: Feature<ExerciseServices>[] = Object.values(wings).flat();

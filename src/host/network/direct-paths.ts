// Inside a subnet anyone may claim an address or a MAC, and RDP, VNC and HTTP cannot tell who answers.
// So what the admin box sends goes straight down its system's cable, past ARP and the bridge.
// The ruleset guards the way back.
import type { Network } from '../protocol.ts';
import { macOf } from './names.ts';

const TABLE = 100;

/** For `ip`. An address that has no cable is then unreachable. The last fails if it is there already. */
export const directPathRouting = ({ cidr, adminBox }: Network) => [
  `route replace unreachable ${cidr} table ${TABLE}`,
  `rule add priority ${TABLE} from ${adminBox.address} iif lo table ${TABLE}`,
];

/** For `ip`. The path goes when its cable does. */
export const directPath = (cable: string, address: string, mac = macOf(address)) => [
  `neighbour replace ${address} lladdr ${mac} nud permanent dev ${cable}`,
  `route replace ${address}/32 dev ${cable} table ${TABLE}`,
];

import { openSshTunnel, openTunnel } from '../../../src/contract/connect/tunnels.ts';
import * as vpn from '../../../src/contract/ranges/vpn/endpoints.ts';
import { expectation, inRange, onRange } from '../world.ts';

// A config answers to its owner, whatever their role. `ranges/vpn/vpn.test.ts` has those rules.
const onConfig = {
  ...onRange('limited'),
  input: inRange({ UUID: 'none' }),
  passesWith: 'not_found',
  readOnly: true,
} as const;

export default [
  expectation(vpn.listVpnConfigs, { ...onRange('limited'), input: inRange({}) }),
  expectation(vpn.createVpnConfig, {
    ...onRange('limited'),
    input: inRange({ custName: 'Laptop', certType: 'UNIX', certAccess: 'user' }),
    // Each role makes one of its own, so one world serves them all.
    readOnly: true,
  }),
  expectation(vpn.downloadVpnConfig, onConfig),
  expectation(vpn.revokeVpnConfig, onConfig),

  expectation(openTunnel, { ...onRange('limited'), input: inRange({ Port: 80 }) }),
  expectation(openSshTunnel, { ...onRange('limited'), input: inRange({}) }),
];

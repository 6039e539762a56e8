// OpenVPN's configuration, as text, for every provider that runs it and for the people who connect.
import { Netmask } from 'netmask';
import { gatewayOf } from '../network/addresses.ts';
import type { VpnClient, VpnSpec } from './spec.ts';

/** The common name of the server's certificate. */
export const SERVER_NAME = 'server';

/** The folder inside the jail that holds one file for each client, named by its id. */
export const CLIENTS_FOLDER = 'clients';

/** OpenVPN reads no longer line than this. */
const MAX_LINE = 254;

const inline = ({ ca, cert, key, tlsCrypt }: VpnSpec['keys']) =>
  Object.entries({ ca, cert, key, 'tls-crypt': tlsCrypt }).flatMap(([tag, pem]) => [
    `<${tag}>`,
    ...pem.split('\n'),
    `</${tag}>`,
  ]);

const CIPHERS = ['tls-version-min 1.2', 'data-ciphers AES-256-GCM:AES-128-GCM:?CHACHA20-POLY1305'];

interface Place {
  /** The IPv4 or IPv6 address to listen on. */
  listen: string;
  /** OpenVPN makes it and leaves it down. The provider gives it the first address of each pool. */
  device: string;
  /** A folder that `nobody` can read and cannot write, with `CLIENTS_FOLDER` in it. */
  jail: string;
  /** Where the management socket is made. Only root should be able to get there. */
  socket: string;
}

/**
 * It names no client, so clients come and go without a restart. Their packets all leave by the device,
 * also those for each other, and OpenVPN drops any whose source is not the client's own address.
 */
export const serverConfigOf = ({ port, cidr, keys }: VpnSpec, { listen, device, jail, socket }: Place) =>
  [
    'mode server',
    'tls-server',
    `proto ${listen.includes(':') ? 'udp6' : 'udp4'}`,
    `local ${listen}`,
    `port ${port}`,
    'multihome',
    `dev ${device}`,
    'dev-type tun',
    'disable-dco',
    'topology subnet',
    'push "topology subnet"',
    `push "route ${new Netmask(cidr).base} ${new Netmask(cidr).mask}"`,
    'keepalive 10 30',
    'dh none',
    ...CIPHERS,
    'remote-cert-tls client',
    `client-config-dir /${CLIENTS_FOLDER}`,
    'ccd-exclusive',
    `chroot ${jail}`,
    'tmp-dir /',
    'user nobody',
    'group nogroup',
    'persist-key',
    'persist-tun',
    'script-security 0',
    `management ${socket} unix`,
    'verb 1',
    ...inline(keys),
    '',
  ].join('\n');

/** What the server tells one client. Having this file is what lets it in. */
export const clientFileOf = ({ address, pool, domains, dnsServers }: VpnClient) =>
  [
    `ifconfig-push ${address} ${new Netmask(pool).mask}`,
    `push "route-gateway ${gatewayOf(pool)}"`,
    ...dnsServers.map((server) => `push "dhcp-option DNS ${server}"`),
    ...domains.slice(0, 1).map((domain) => `push "dhcp-option DOMAIN ${domain}"`),
    ...domains.map((domain) => `push "dhcp-option DOMAIN-SEARCH ${domain}"`),
    '',
  ]
    .filter((line) => line.length <= MAX_LINE)
    .join('\n');

const LINUX_DNS = [
  "# To use the range's DNS settings with OpenVPN 2.6 or older, install resolvconf and enable these lines.",
  ';script-security 2',
  ';up /etc/openvpn/update-resolv-conf',
  ';down /etc/openvpn/update-resolv-conf',
];

/** The `.ovpn` file that a person downloads. `keys` holds the client's own certificate and key. */
export const profileOf = (server: { host: string; port: number }, keys: VpnSpec['keys'], windows: boolean) =>
  [
    'client',
    'dev tun',
    'proto udp',
    `remote ${server.host} ${server.port}`,
    'nobind',
    'explicit-exit-notify',
    'remote-cert-tls server',
    `verify-x509-name ${SERVER_NAME} name`,
    ...CIPHERS,
    'verb 3',
    ...(windows ? [] : LINUX_DNS),
    ...inline(keys),
    '',
  ].join(windows ? '\r\n' : '\n');

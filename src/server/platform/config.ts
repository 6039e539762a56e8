import { resolve } from 'node:path';
import envPaths from 'env-paths';
import { z } from 'zod';
import { email, newPassword } from '../../contract/people/auth/endpoints.ts';
import { isLoopback } from '../../contract/ranges/network/addresses.ts';
import { appsUrl } from './apps-url.ts';
import { StartError } from './start-error.ts';

/** Root's home is closed to the account that the server drops to, so root gets the machine-wide folders. */
function usualFolders() {
  if (process.getuid?.() === 0) return { data: '/var/lib/tiltyard', cache: '/var/cache/tiltyard' };
  return envPaths('tiltyard', { suffix: '' });
}

const folder = (usual: 'data' | 'cache') =>
  z
    .string()
    .default(() => usualFolders()[usual])
    .transform((path) => resolve(path));

const webAddress = z.url({
  protocol: /^https?$/,
  error: 'must be an address that starts with http:// or https://',
});

const SIZE_MESSAGE = 'must be a whole number of megabytes, at least 1';

const COUNT_MESSAGE = 'must be a whole number, at least 1';

const offByDefault = z.enum(['on', 'off'], 'must be on or off').default('off');

const PORT_MESSAGE = 'must be a port number from 1 to 65535';

const hostName = z.union([z.ipv4(), z.ipv6(), z.hostname()], 'must be a host name or an IP address');

const portRange = z
  .string()
  .transform((text) => {
    const [, first, last = first] = /^(\d+)(?:-(\d+))?$/.exec(text) ?? [];
    return { first: Number(first), last: Number(last) };
  })
  .refine(
    ({ first, last }) => first >= 1024 && first <= last && last <= 65_535,
    'must be ports from 1024 to 65535, such as 11940-12939',
  );

/** Unlike `local` and any AWS region. */
export const FURTHER_HOST_NAME = /^(?!local$)[a-z][a-z\d]{0,19}$/;

/** Every setting, with its environment variable. `tiltyard serve` has a flag for each. */
export const settings = {
  host: { env: 'TILTYARD_HOST', help: 'address to listen on', schema: z.string().default('127.0.0.1') },
  port: {
    env: 'TILTYARD_PORT',
    help: 'port to listen on',
    schema: z.coerce
      .number(PORT_MESSAGE)
      .int(PORT_MESSAGE)
      .min(1, PORT_MESSAGE)
      .max(65535, PORT_MESSAGE)
      .default(8080),
  },
  url: {
    env: 'TILTYARD_URL',
    help: 'the address that users type',
    schema: webAddress.optional(),
  },
  appsUrl: {
    env: 'TILTYARD_APPS_URL',
    help: "where ranges' apps open: https://*.apps.example.com, or http://example.com:9000-9019",
    schema: appsUrl.optional(),
  },
  data: { env: 'TILTYARD_DATA', help: 'folder for the database, keys and disks', schema: folder('data') },
  cache: { env: 'TILTYARD_CACHE', help: 'folder for built images', schema: folder('cache') },
  furtherHosts: {
    env: 'TILTYARD_FURTHER_HOSTS',
    help: 'names of further hosts on this machine, each with its disks in hosts/NAME of the data folder',
    schema: z
      .string()
      .default('')
      .transform((list) => [...new Set(list.match(/[^\s,]+/g))])
      .refine(
        (names) => names.every((name) => FURTHER_HOST_NAME.test(name)),
        'must be names of up to 20 small letters and digits, other than local',
      ),
  },
  databaseUrl: {
    env: 'DATABASE_URL',
    help: 'a PostgreSQL server to use instead of the embedded database',
    schema: z
      .string()
      .regex(/^postgres(ql)?:\/\//, 'must start with postgres://')
      .optional(),
  },
  adminEmail: { env: 'TILTYARD_ADMIN_EMAIL', help: "the first operator's email", schema: email.optional() },
  adminPassword: {
    env: 'TILTYARD_ADMIN_PASSWORD',
    help: "the first operator's password",
    schema: newPassword.optional(),
  },
  egress: {
    env: 'TILTYARD_EGRESS',
    help: 'on, or off to give no range a way out',
    schema: z.enum(['on', 'off'], 'must be on or off').default('on'),
  },
  vpnHost: {
    env: 'TILTYARD_VPN_HOST',
    help: "address that ranges' VPN servers listen on",
    schema: hostName.optional(),
  },
  vpnAddress: {
    env: 'TILTYARD_VPN_ADDRESS',
    help: 'the name or address that VPN clients connect to',
    schema: hostName.optional(),
  },
  vpnPorts: {
    env: 'TILTYARD_VPN_PORTS',
    help: 'UDP ports for VPN servers, one for each range that has one',
    schema: portRange.prefault('11940-12939'),
  },
  smtpUrl: {
    env: 'TILTYARD_SMTP_URL',
    help: 'the mail server, as smtp://user:password@host:587 or smtps://…',
    schema: z.url({ protocol: /^smtps?$/, error: 'must start with smtp:// or smtps://' }).optional(),
  },
  mailFrom: {
    env: 'TILTYARD_MAIL_FROM',
    help: 'the sender of mail',
    schema: z.string().includes('@', 'must be an email address').optional(),
  },
  trustedProxies: {
    env: 'TILTYARD_TRUSTED_PROXIES',
    help: 'addresses or networks of reverse proxies whose X-Forwarded-For is believed, with commas between',
    schema: z
      .string()
      .transform((list) => list.split(',').map((entry) => entry.trim()))
      .pipe(
        z.array(z.union([z.ipv4(), z.ipv6(), z.cidrv4(), z.cidrv6()], 'must list IP addresses or networks')),
      )
      .optional(),
  },
  signUp: {
    env: 'TILTYARD_SIGN_UP',
    help: 'on to let anyone make a community account',
    schema: offByDefault,
  },
  termsUrl: { env: 'TILTYARD_TERMS_URL', help: 'your terms of service', schema: webAddress.optional() },
  privacyUrl: { env: 'TILTYARD_PRIVACY_URL', help: 'your privacy policy', schema: webAddress.optional() },
  knowledgeBaseUrl: {
    env: 'TILTYARD_KNOWLEDGE_BASE_URL',
    help: "your own help pages, for the sidebar's link in place of the manual",
    schema: webAddress.optional(),
  },
  oidcIssuer: {
    env: 'TILTYARD_OIDC_ISSUER',
    help: 'an OpenID Connect provider to sign in with',
    schema: webAddress.optional(),
  },
  oidcClientId: {
    env: 'TILTYARD_OIDC_CLIENT_ID',
    help: "this installation's client id at the provider",
    schema: z.string().optional(),
  },
  oidcClientSecret: {
    env: 'TILTYARD_OIDC_CLIENT_SECRET',
    help: "the client's secret, unless it is a public one",
    schema: z.string().optional(),
  },
  oidcName: {
    env: 'TILTYARD_OIDC_NAME',
    help: 'what the sign-in button calls the provider',
    schema: z.string().default('single sign-on'),
  },
  oidcScopes: {
    env: 'TILTYARD_OIDC_SCOPES',
    help: 'the scopes to ask for',
    schema: z
      .string()
      .regex(/(^| )openid( |$)/, 'must include openid')
      .default('openid email profile'),
  },
  oidcNewUsers: {
    env: 'TILTYARD_OIDC_NEW_USERS',
    help: 'on to give an account to whoever the provider signs in',
    schema: offByDefault,
  },
  oidcTrustEmail: {
    env: 'TILTYARD_OIDC_TRUST_EMAIL',
    help: 'on for a provider that controls its addresses but sends no email_verified',
    schema: offByDefault,
  },
  oidcGroupsClaim: {
    env: 'TILTYARD_OIDC_GROUPS_CLAIM',
    help: "the claim that lists a user's groups",
    schema: z.string().default('groups'),
  },
  parentUrl: {
    env: 'TILTYARD_PARENT_URL',
    help: 'the parent platform that manages users; turns passwords off',
    schema: webAddress.optional(),
  },
  parentName: {
    env: 'TILTYARD_PARENT_NAME',
    help: 'what the link back calls the parent platform',
    schema: z.string().optional(),
  },
  maxUploadMb: {
    env: 'TILTYARD_MAX_UPLOAD_MB',
    help: 'the largest file that can be uploaded, in MB',
    schema: z.coerce.number(SIZE_MESSAGE).int(SIZE_MESSAGE).min(1, SIZE_MESSAGE).default(2048),
  },
  maxImageMb: {
    env: 'TILTYARD_MAX_IMAGE_MB',
    help: 'the largest file that can be imported as an image, in MB',
    schema: z.coerce.number(SIZE_MESSAGE).int(SIZE_MESSAGE).min(1, SIZE_MESSAGE).default(102_400),
  },
  parentManagerGroup: {
    env: 'TILTYARD_PARENT_MANAGER_GROUP',
    help: 'the group of the parent platform whose members are managers',
    schema: z.string().optional(),
  },
  parentToken: {
    env: 'TILTYARD_PARENT_TOKEN',
    help: "the bearer token for the parent platform's user and lab searches",
    schema: z.string().optional(),
  },
  parentLabsUrl: {
    env: 'TILTYARD_PARENT_LABS_URL',
    help: "the parent platform's search for suggested labs",
    schema: webAddress.optional(),
  },
  scimUrl: {
    env: 'TILTYARD_SCIM_URL',
    help: "the base address of the parent platform's SCIM 2.0 service",
    schema: webAddress.optional(),
  },
  privateRegistries: {
    env: 'TILTYARD_PRIVATE_REGISTRIES',
    help: 'image registries that may be on private networks or speak plain HTTP, as host:port,host:port',
    schema: z
      .string()
      .default('')
      .transform((list) => list.toLowerCase().match(/[^\s,]+/g) ?? []),
  },
  awsTemplateUrl: {
    env: 'TILTYARD_AWS_TEMPLATE_URL',
    help: 'where on S3 the output of `tiltyard aws template` is, for quick-create links',
    schema: z.url({ protocol: /^https$/, error: 'must be an address that starts with https://' }).optional(),
  },
  maxConnections: {
    env: 'TILTYARD_MAX_CONNECTIONS',
    help: 'terminals, desktops and tunnels that one user may have open; a manager has four times as many',
    schema: z.coerce.number(COUNT_MESSAGE).int(COUNT_MESSAGE).min(1, COUNT_MESSAGE).default(64),
  },
  metricsToken: {
    env: 'TILTYARD_METRICS_TOKEN',
    help: 'a bearer token that may read /metrics and nothing else',
    schema: z
      .string()
      .regex(/^[!-~]{16,}$/, 'must be at least 16 characters of ASCII, without spaces')
      .optional(),
  },
  logLevel: {
    env: 'TILTYARD_LOG_LEVEL',
    help: 'debug, info, warn, error or silent',
    schema: z
      .enum(['debug', 'info', 'warn', 'error', 'silent'], 'must be debug, info, warn, error or silent')
      .default('info'),
  },
};

type Settings = { [Name in keyof typeof settings]: z.output<(typeof settings)[Name]['schema']> };

export type Config = Settings & Record<'url' | 'vpnHost' | 'vpnAddress', string>;

/** Settings that mean nothing without another. */
const NEEDS = [
  ['signUp', 'smtpUrl'],
  ['oidcIssuer', 'oidcClientId'],
  ['oidcClientId', 'oidcIssuer'],
  ['parentUrl', 'oidcIssuer'],
  ['parentManagerGroup', 'parentUrl'],
  ['parentLabsUrl', 'parentUrl'],
  ['scimUrl', 'parentUrl'],
] as const;

const unmetNeeds = (values: Settings) =>
  NEEDS.filter(([name, needed]) => values[name] && values[name] !== 'off' && !values[needed]).map(
    ([name, needed]) => `${settings[name].env}: needs ${settings[needed].env} too`,
  );

function derivedUrl({ host, port }: Settings) {
  if (host === '0.0.0.0' || host === '::') return `http://localhost:${port}`;
  return `http://${host.includes(':') ? `[${host}]` : host}:${port}`;
}

/** Clients are sent to the console's host, unless the VPN listens on an address of its own or on loopback. */
function derivedVpn({ host, vpnHost = host, vpnAddress }: Settings, url: URL) {
  const everywhere = ['0.0.0.0', '::'].includes(vpnHost);
  const besideConsole = everywhere || (vpnHost === host && !isLoopback(host));
  return {
    vpnHost,
    vpnAddress: vpnAddress ?? (besideConsole ? url.hostname.replaceAll(/[[\]]/g, '') : vpnHost),
  };
}

/** Flags win over the environment, and an empty value counts as none. Every bad setting is named at once. */
export function readConfig(
  flags: Record<string, unknown>,
  environment: NodeJS.ProcessEnv = process.env,
): Config {
  const problems: string[] = [];
  const values = Object.fromEntries(
    Object.entries(settings).map(([name, { env, schema }]) => {
      const parsed = schema.safeParse(flags[name] || environment[env] || undefined);
      if (!parsed.success) problems.push(`${env}: ${parsed.error.issues[0]?.message}`);
      return [name, parsed.data];
    }),
  ) as Settings;

  if (problems.length === 0) problems.push(...unmetNeeds(values));
  if (problems.length === 0 && Boolean(values.adminEmail) !== Boolean(values.adminPassword)) {
    problems.push('Set TILTYARD_ADMIN_EMAIL and TILTYARD_ADMIN_PASSWORD together, or neither');
  }
  if (problems.length > 0) throw new StartError(problems.join('\n'));
  const url = new URL(values.url ?? derivedUrl(values));
  return { ...values, url: url.origin, ...derivedVpn(values, url) };
}

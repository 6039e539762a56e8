// A machine's identity, on a small volume in NoCloud's format, which cloud-init and cloudbase-init look for.
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import ssh2 from 'ssh2';
import { stringify } from 'yaml';
import { MEGABYTE } from '../../contract/units.ts';
import { machineIdOf } from '../../os/machine-id.ts';
import { run } from '../../os/run.ts';
import { identityFilesOf } from '../containers/bundle.ts';
import { GUEST_TOOLS } from '../images/recipes.ts';
import type { SystemPlace } from '../layout.ts';
import { macOf } from '../network/names.ts';
import type { System } from '../protocol.ts';

type Identity = Pick<
  System,
  'id' | 'hostname' | 'domain' | 'interfaces' | 'authorizedKey' | 'hostKey' | 'login'
>;

/** Always the same, so that it can be rewritten under a running machine. */
const VOLUME_BYTES = MEGABYTE;

export const seedOf = (system: SystemPlace) => join(system.run, 'seed.iso');

/** Guests read YAML 1.1, where a bare `no` or `12:30` is not text. */
const asYaml = (value: object) =>
  stringify(value, { defaultStringType: 'QUOTE_DOUBLE', defaultKeyType: 'PLAIN', lineWidth: 0 });

function publicHalfOf(privateKey: string) {
  const key = ssh2.utils.parseKey(privateKey);
  if (key instanceof Error) throw key;
  return `${key.type} ${key.getPublicSSH().toString('base64')}`;
}

/** `chpasswd` reads lines of `name:password`, and would take these for more accounts or other ones. */
const usableLogin = ({ login }: Identity) =>
  login && !/[:\n\0]/.test(login.username) && !/[\n\0]/.test(login.password) ? login : undefined;

const guestTool = (name: string) => readFileSync(join(GUEST_TOOLS, name), 'utf8');

/** They run at every boot, before cloud-init writes this system's keys and before sshd starts. */
const bootCommandsOf = ({ id }: Identity) => [
  ['sh', '-c', guestTool('forget-seeds'), 'forget-seeds', id],
  ['sh', '-c', guestTool('identity'), 'identity', machineIdOf(id)],
];

export function noCloudFilesOf(spec: Identity) {
  const { hostname, domain, authorizedKey, hostKey, interfaces } = spec;
  const login = usableLogin(spec);
  const userData = asYaml({
    hostname,
    ...(domain && { fqdn: `${hostname}.${domain}` }),
    manage_etc_hosts: 'localhost',
    disable_root: false,
    ssh_authorized_keys: [authorizedKey],
    ssh_keys: { ed25519_private: hostKey, ed25519_public: publicHalfOf(hostKey) },
    ...(login && {
      ssh_pwauth: true,
      // cloudbase-init reads `passwd`. cloud-init takes that for a hash, and then sets the plain one over it.
      users: [
        {
          name: login.username,
          lock_passwd: false,
          passwd: login.password,
          plain_text_passwd: login.password,
        },
      ],
    }),
  });
  const config = interfaces.map(({ address }, position) => ({
    type: 'physical',
    name: `eth${position}`,
    mac_address: macOf(address),
    subnets: [{ type: 'dhcp' }],
  }));
  const network = asYaml({ version: 1, config });
  // A guest applies its seed once for each id, so the id follows what is to be applied once.
  const digest = createHash('sha256').update(userData).update(network).digest('hex').slice(0, 12);
  return {
    'user-data': `#cloud-config\n${userData}${asYaml({ bootcmd: bootCommandsOf(spec) })}`,
    'network-config': network,
    'meta-data': asYaml({
      'instance-id': `${spec.id}-${digest}`,
      'local-hostname': hostname,
      // For cloudbase-init, whose older versions read no other form.
      'public-keys': { range: { 'openssh-key': authorizedKey } },
    }),
  };
}

const under = (folder: string, files: Record<string, string>) =>
  Object.entries(files).map(([name, content]) => [join(folder, name), content] as const);

/** The built-in image has no cloud-init. It takes the files and scripts that a container starts with. */
function ownFilesOf(spec: Identity) {
  const login = usableLogin(spec);
  const scripts = ['init', 'identity', 'refresh', 'dhcp-event'].map(
    (name) => [name, guestTool(name)] as const,
  );
  return [
    ...under('tiltyard/seed', {
      ...identityFilesOf(spec),
      login: login ? `${login.username}:${login.password}\n` : '',
    }),
    ...under('tiltyard/tools', Object.fromEntries(scripts)),
  ];
}

export async function writeSeed(system: SystemPlace, spec: Identity) {
  const draft = join(system.run, 'seed');
  const [tree, made] = [join(draft, 'files'), join(draft, 'volume')];
  try {
    for (const [name, content] of [...Object.entries(noCloudFilesOf(spec)), ...ownFilesOf(spec)]) {
      mkdirSync(dirname(join(tree, name)), { recursive: true, mode: 0o700 });
      writeFileSync(join(tree, name), content, { mode: 0o700 });
    }
    await run([
      'genisoimage',
      '-quiet',
      '-input-charset',
      'utf-8',
      '-V',
      'cidata',
      '-J',
      '-R',
      '-o',
      made,
      tree,
    ]);
    const volume = Buffer.concat([readFileSync(made)], VOLUME_BYTES);
    writeFileSync(seedOf(system), volume, { flag: existsSync(seedOf(system)) ? 'r+' : 'w', mode: 0o600 });
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
}

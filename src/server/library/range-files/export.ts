import { isUtf8 } from 'node:buffer';
import { isDeepStrictEqual } from 'node:util';
import { Document, isMap, isScalar, visit } from 'yaml';
import { toRequest } from '../../../contract/endpoint.ts';
import { getFileSchema } from '../../../contract/library/range-files/endpoints.ts';
import { writeRule } from '../../../contract/library/range-files/rules.ts';
import type { DocumentAccess } from '../../../contract/ranges/documents/entities.ts';
import { contains, firstUsableAddress } from '../../../contract/ranges/network/addresses.ts';
import { ADMIN_SUBNET_NAME, adminSubnetOf } from '../../../contract/ranges/network/layout.ts';
import {
  defaultInbound,
  defaultOutbound,
  type FirewallRule,
} from '../../../contract/ranges/network/rules.ts';
import type { PackedFile } from '../../../os/tar.ts';
import type { LaunchPlaybook } from '../../platform/database/tables/playbooks.ts';
import type { RangeRow } from '../../platform/database/tables/ranges.ts';
import { openValues, type Secrets } from '../../platform/secrets.ts';
import { OCI_IMAGE } from '../../ranges/images/reference.ts';
import { serverOf } from '../../ranges/model/apps.ts';
import { catalogOf } from '../../ranges/playbooks/catalog.ts';
import type { RangeServices } from '../../ranges/services.ts';
import { hasSecret, writeCredential } from './credentials.ts';
import { writeParameters } from './fillings.ts';
import { isScript } from './read.ts';
import { filesOfPlaybook } from './resolve.ts';
import { addressesOf, type Standing, standingOf, type StandingSystem } from './standing.ts';

/** A playbook is written once for each system that runs it, and a range file has a limit. */
const LARGEST_WRITTEN_OUT = 256 * 1024;

type Warn = (warning: string) => void;

const unlessEmpty = <T extends object>(value: T) =>
  Object.values(value).some((each) => each !== undefined) ? value : undefined;

function writeSubnets({ range, subnets }: Standing) {
  const rules = (key: 'from' | 'to', all: FirewallRule[], usual: FirewallRule[]) =>
    isDeepStrictEqual(all, usual)
      ? undefined
      : all.map((rule) => {
          const { peer, ...traffic } = writeRule(rule, range.cidr);
          return { [key]: peer, ...traffic };
        });
  const written = subnets.map((subnet) => ({
    name: subnet.name,
    description: subnet.description || undefined,
    cidr: subnet.cidr,
    admin: subnet.admin || undefined,
    inbound: rules(
      'from',
      subnet.inbound,
      defaultInbound(range.cidr, contains(subnet.cidr, range.attackerInterface)),
    ),
    outbound: rules('to', subnet.outbound, defaultOutbound(range.cidr)),
  }));
  const isUsualAdmin = ({ name, cidr, admin, ...rest }: (typeof written)[number]) =>
    admin && name === ADMIN_SUBNET_NAME && cidr === adminSubnetOf(range.cidr) && !unlessEmpty(rest);
  return written.filter((subnet) => !isUsualAdmin(subnet));
}

/** Any text may be a password. */
function writeVariables(secrets: Secrets, { name, sealedVariables }: LaunchPlaybook, warn: Warn) {
  const written = Object.entries(openValues(secrets, sealedVariables)).map(
    ([key, value]) => [key, /^(true|false|)$/.test(value) ? value : null] as const,
  );
  const withheld = written.flatMap(([key, value]) => (value === null ? key : []));
  if (withheld.length > 0) warn(`These values of the playbook ${name} are left out: ${withheld.join(', ')}.`);
  return unlessEmpty(Object.fromEntries(written));
}

const survivesAsText = ({ content, executable = false }: PackedFile) =>
  isUtf8(content) && executable === isScript(content);

/** A built-in one goes by its id while it is that edition. Any other is written out, so that the file stands alone. */
async function writePlaybook(
  { db, secrets }: RangeServices,
  range: RangeRow,
  playbook: LaunchPlaybook,
  warn: Warn,
) {
  const variables = writeVariables(secrets, playbook, warn);
  const listed = await catalogOf(db, range.organisationId)
    .where((row) => row.and({ 'playbooks.id': playbook.playbookId, contentId: playbook.contentId }))
    .executeTakeFirst();
  if (listed?.organisationId === null) return { catalog: listed.id, variables };

  const { entry, files: packed } = await filesOfPlaybook(db, playbook);
  const bytes = packed.reduce((sum, { size }) => sum + size, 0);
  if (listed && (bytes > LARGEST_WRITTEN_OUT || !packed.every(survivesAsText))) {
    warn(
      `The playbook ${listed.name} is too large or is not plain text, so it is only named. Upload it where the file is launched.`,
    );
    return { catalog: listed.name, variables };
  }
  const files = packed.flatMap(({ path, content }) => {
    if (isUtf8(content)) return [[path, content.toString()] as const];
    warn(`${path} of the playbook ${playbook.name} is not text, and is left out.`);
    return [];
  });
  return { entry, files: Object.fromEntries(files), variables };
}

async function writeSystem(services: RangeServices, range: RangeRow, system: StandingSystem, warn: Warn) {
  const { row, image, script } = system;
  const { console: own, cached } = row.credentials;
  if (image.custom) warn(`${row.name} needs the custom image ${image.names[0]}.`);
  else if (row.sourceDiskId && row.imageId !== OCI_IMAGE.imageId)
    warn(`${row.name} started from a saved disk. The file has only the image beneath it, ${image.names[0]}.`);
  if ([own ?? [], cached].flat().some(hasSecret)) warn(`The passwords and keys of ${row.name} are left out.`);

  const playbooks = [];
  for (const playbook of row.playbooks) playbooks.push(await writePlaybook(services, range, playbook, warn));
  const [address, secondAddress] = addressesOf(row);
  return {
    hostname: row.hostname,
    name: row.name === row.hostname ? undefined : row.name,
    image: image.names[0],
    type: row.type,
    disk: row.diskGb,
    address,
    secondAddress,
    attacker: row.attacker || undefined,
    kernelAccess: row.kernelAccess || (image.custom ? false : undefined),
    console: own && writeCredential(own),
    cachedCredentials: unlessEmpty(cached.map(writeCredential)),
    after: script && unlessEmpty(script.after),
    scriptType: script?.type === 'powershell' ? script.type : undefined,
    repeatable: script?.repeatable || undefined,
    setup: script?.setup ? { run: script.setup } : undefined,
    run: script?.source || undefined,
    playbooks: unlessEmpty(playbooks),
  };
}

function asYaml(file: object, schemaUrl: string) {
  const document = new Document(file, { aliasDuplicateObjects: false });
  document.commentBefore = ` yaml-language-server: $schema=${schemaUrl}`;
  const short = new Set<unknown>(['after', 'dnsServers', 'domains']);
  visit(document, {
    Seq(_key, list, ancestors) {
      const pair = ancestors.at(-1) as { key?: unknown };
      const field = isScalar(pair.key) ? pair.key.value : undefined;
      list.flow = short.has(field);
      if (field === 'inbound' || field === 'outbound')
        for (const rule of list.items) if (isMap(rule)) rule.flow = true;
    },
  });
  return document.toString({ lineWidth: 0, blockQuote: 'literal' });
}

export async function exportRange(services: RangeServices, range: RangeRow) {
  const standing = await standingOf(services, services.db, range);
  const Warnings: string[] = [];
  const warn: Warn = (warning) => void Warnings.push(warning);

  const systems = [];
  // A system that is rebuilt goes to the end of the range's own list, so that order would not last.
  const sorted = standing.systems.toSorted((a, b) =>
    (addressesOf(a.row)[0] ?? '').localeCompare(addressesOf(b.row)[0] ?? '', 'en', { numeric: true }),
  );
  for (const system of sorted) systems.push(await writeSystem(services, range, system, warn));
  for (const system of systems) system.after?.sort();

  const attached = await services.db
    .selectFrom('documents')
    .select('name')
    .where((row) => row.and({ ownerId: range.id, kind: 'file' }))
    .execute();
  if (attached.length > 0)
    warn(`These documents are left out: ${attached.map(({ name }) => name).join(', ')}.`);

  const subnets = writeSubnets(standing);
  const usualInterface = firstUsableAddress(subnets.find(({ admin }) => !admin)?.cidr ?? range.cidr);
  const vpnDns = (dns: RangeRow['vpnDns']['admin']) =>
    dns && unlessEmpty({ domains: unlessEmpty(dns.domains), dnsServers: unlessEmpty(dns.dnsServers) });
  const { parameters, withheld, unfilled } = writeParameters(services.secrets, standing);
  if (withheld.length > 0) warn(`The values of these parameters are left out: ${withheld.join(', ')}.`);
  function writeReadme(access: DocumentAccess) {
    const filled = standing.readmes[access];
    if (filled === undefined) return undefined;
    const text = unfilled(access, filled);
    return { parameters: text !== filled || undefined, text };
  }

  const file = {
    name: range.name,
    description: range.description || undefined,
    cidr: range.cidr,
    attackerInterface: range.attackerInterface === usualInterface ? undefined : range.attackerInterface,
    domain: unfilled('domain', range.domain) || undefined,
    dnsServers: unlessEmpty(range.dnsServers),
    vpn: unlessEmpty({ admin: vpnDns(range.vpnDns.admin), attacker: vpnDns(range.vpnDns.attacker) }),
    internet: range.internet && undefined,
    autoOff: range.autoOffHours || undefined,
    locked: range.locked || undefined,
    parameters,
    subnets,
    systems: unlessEmpty(systems),
    apps: unlessEmpty(
      standing.apps.flatMap((app) => {
        if (!serverOf({ domain: range.domain, systems: sorted.map(({ row }) => row) }, app.url)) {
          warn(`The app ${app.name} is left out, because no system answers to its address.`);
          return [];
        }
        const { name, description, attacker } = app;
        const url = unfilled('apps', app.url);
        return { name, description: description || undefined, url, attacker: attacker || undefined };
      }),
    ),
    readme: writeReadme('student'),
    adminReadme: writeReadme('admin'),
  };
  const schemaUrl = services.config.url + toRequest(getFileSchema, { file: 'range.json' }).url;
  return { File: asYaml(file, schemaUrl), Warnings };
}

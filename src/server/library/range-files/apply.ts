import { isDeepStrictEqual } from 'node:util';
import { ApiError } from '../../../contract/errors.ts';
import type {
  applyRangeFile as endpoint,
  PlannedChange,
} from '../../../contract/library/range-files/endpoints.ts';
import { documentAccess } from '../../../contract/ranges/documents/entities.ts';
import { assertMayHost, readyProvider } from '../../hosts/registry/hosts.ts';
import { globalAbilitiesOf } from '../../platform/access/policy.ts';
import { openValues } from '../../platform/secrets.ts';
import { putDocuments, storeReadmes } from '../../ranges/documents/readmes.ts';
import { sizeOfType } from '../../ranges/model/catalog.ts';
import { changeRange } from '../../ranges/model/intent.ts';
import { assertHostHasRoom, assertWithinLimits, assertWithinQuota } from '../../ranges/model/limits.ts';
import { collectSoon } from '../../ranges/saved-disks/collect.ts';
import { presentParameters } from '../../ranges/scripts/parameters.ts';
import type { Handler } from '../../ranges/services.ts';
import { carryOut } from './carry-out.ts';
import { differencesOf, presentDifferences, type Wanted } from './differences.ts';
import type { Filling } from './fillings.ts';
import { type Folder, sentFolder } from './folder.ts';
import { assertValuesGiven, readRangeFile, sealedBaseOf } from './read.ts';
import { type BuiltSystem, createResolver, type SettledSystem } from './resolve.ts';
import { addressesOf, type Standing, standingOf } from './standing.ts';

const START_OVER = 'Take the range down and bring it up again';

/** The range's network and its Admin Box stay for as long as the range does. */
function assertFits({ yaml }: Folder, { range, subnets, adminBox }: Standing, { base, systems }: Wanted) {
  if (base.cidr !== range.cidr)
    throw yaml.refusal([
      [['cidr'], `The range's network is ${range.cidr}, and cannot be changed. ${START_OVER}`],
    ]);
  const [now, wanted] = [subnets, base.subnets].map((all) => all.find(({ admin }) => admin)?.cidr);
  if (now !== wanted)
    throw yaml.refusal([[['subnets'], `The admin subnet is ${now}, and cannot be changed. ${START_OVER}`]]);

  const [address = ''] = adminBox ? addressesOf(adminBox) : [];
  if (base.attackerInterface === address)
    throw yaml.refusal([[['attackerInterface'], 'The Admin Box has this address']]);
  for (const { at, hostname, addresses } of systems.map(({ planned }) => planned)) {
    if (addresses.includes(address)) throw yaml.refusal([[at, `The Admin Box has the address ${address}`]]);
    if (hostname.toLowerCase() === adminBox?.hostname.toLowerCase())
      throw yaml.refusal([[[...at, 'hostname'], 'The Admin Box has this hostname']]);
  }
}

function assertLossesAllowed(changes: PlannedChange[], allowed: string[]) {
  const names = changes
    .filter(({ InstanceId }) => InstanceId && !allowed.includes(InstanceId))
    .map(({ Name }) => Name);
  if (names.length > 0)
    throw ApiError.onField('AllowLoss', `This would lose the disk of ${names.join(', ')}`, 'conflict');
}

export const applyRangeFile: Handler<typeof endpoint> = async (services, { actor, range, input }) => {
  const { db, secrets } = services;
  const folder = await sentFolder(input, 'range');
  const standing = await standingOf(services, db, range);
  const addresses = new Map(
    standing.systems.map(({ row }) => [row.hostname.toLowerCase(), addressesOf(row)[0] ?? '']),
  );
  const variables = openValues(secrets, range.sealedVariables);
  const plan = readRangeFile(folder, input.Variables, { addresses, variables });
  assertValuesGiven(plan);

  const provider = readyProvider(services, range.host);
  const resolver = await createResolver(services, folder, actor, provider);
  const settled: SettledSystem[] = [];
  const playbooks = new Map(standing.systems.map(({ row }) => [row.hostname.toLowerCase(), row.playbooks]));
  for (const system of plan.systems)
    settled.push(await resolver.settle(system, playbooks.get(system.hostname.toLowerCase())));
  // A readme that the file does not mention stays, and so do its fillings.
  const staying = Object.entries(openValues<Filling[]>(secrets, range.sealedFillings)).filter(([place]) =>
    documentAccess.options.some((access) => access === place && plan.readmes[access] === undefined),
  );
  const fillings = { ...Object.fromEntries(staying), ...plan.fillings };
  const wanted = { ...plan, fillings, name: input.Name ?? plan.name, systems: settled };
  assertFits(folder, standing, wanted);

  const planned = differencesOf(secrets, standing, wanted);
  const Changes = presentDifferences(range.name, planned);
  const Parameters = presentParameters(secrets, sealedBaseOf(secrets, plan));
  const outcome = { Name: wanted.name, VpcId: range.id, Parameters, Changes };
  if (Changes.length === 0) return outcome;
  if (range.locked)
    throw new ApiError('wrong_state', `A legacy range cannot be changed by a file. ${START_OVER}`);
  if (plan.base.locked && !globalAbilitiesOf(actor).canLaunchRanges)
    throw new ApiError('forbidden', 'Only a creator can lock a range, since nothing unlocks it again');

  const built: BuiltSystem[] = [];
  for (const { action, now, wanted: system } of planned.systems)
    if (system && action !== 'change') built.push(await resolver.build(system, now?.row.credentials));
  if (input.DryRun) return outcome;
  assertLossesAllowed(Changes, input.AllowLoss);

  const vcpuOf = (systems: { type: string }[]) =>
    systems.reduce((sum, { type }) => sum + sizeOfType(provider, type).vcpu, 0);
  const more = vcpuOf(settled) - standing.systems.reduce((sum, { row }) => sum + row.vcpu, 0);
  await assertWithinQuota(provider, { ranges: 0, vcpu: more });
  if (built.length > 0) await assertHostHasRoom(provider, built.length);
  const rewritten = documentAccess.options.filter((access) =>
    planned.readmes.some(({ name }) => name === access),
  );
  const storedReadmes = await storeReadmes(services, wanted.readmes, rewritten);

  const { userId } = actor;
  const started = await changeRange(
    services,
    { rangeId: range.id, userId, title: 'Apply a range file' },
    async (change) => {
      const differences = differencesOf(secrets, await standingOf(services, change.tx, change.range), wanted);
      if (!isDeepStrictEqual(presentDifferences(range.name, differences), Changes))
        throw new ApiError('conflict', 'Someone else has just changed this range. Try again');
      if (built.length > 0) await assertMayHost(change.tx, range);
      await carryOut(change, { secrets, provider, userId, wanted, differences, built });
      await putDocuments(change.tx, range.id, storedReadmes);
      if (
        built.length > 0 ||
        more > 0 ||
        planned.systems.some(({ now, wanted: then }) => then && then.type !== now?.row.type)
      )
        await assertWithinLimits(change.tx, range.organisationId);
    },
  );
  // A system or an app may have stopped being one that Limited users reach.
  services.authenticator.accessChanged();
  await collectSoon(services);
  return { ...outcome, ...started };
};

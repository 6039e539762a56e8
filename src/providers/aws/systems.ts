import { GetPasswordDataCommand } from '@aws-sdk/client-ec2';
import { MINUTE_MS } from '../../contract/units.ts';
import {
  HostUnavailableError,
  type ObservedSystem,
  type Provider,
  type SystemSpec,
} from '../../engine/provider.ts';
import { UnreachableError } from '../../engine/ssh.ts';
import { messageOf } from '../../os/errors.ts';
import { findAdminBox } from './admin-box/access.ts';
import { guestVersionOf, setUpGuest, syncGuest } from './guest.ts';
import { findInstance, type Instance, isUp, reread, start, whyDown } from './instances.ts';
import { decryptPassword } from './launch-key.ts';
import { amiOf, ensureMachine, shutDown } from './machine.ts';
import { removeAll } from './removal.ts';
import { instances, OF_A_SYSTEM } from './resources.ts';
import { note, type Site } from './site.ts';
import { tagOf } from './tags.ts';

const BOOT_LIMIT_MS = { linux: 5 * MINUTE_MS, windows: 30 * MINUTE_MS };

const platformOf = (instance: Instance) =>
  instance.Platform?.toLowerCase() === 'windows' ? 'windows' : 'linux';

interface Ensured {
  rangeId: string;
  spec: SystemSpec;
  /** It could not be set up, as the admin box was off. */
  waitsForAdminBox?: boolean;
}

/**
 * A spec holds a private key, so it is kept in memory and not in EC2. After a restart
 * `observe` reports no version, and the engine hands the spec over again.
 */
export function createSystems({ dial }: Pick<Provider, 'dial'>) {
  const ensured = new Map<string, Ensured>();
  const via: Pick<Provider, 'dial'> = {
    dial: (...to) =>
      dial(...to).catch((error: unknown) => {
        throw error instanceof HostUnavailableError ? error : new UnreachableError(messageOf(error));
      }),
  };
  const find = (site: Site, system: string) => findInstance(site, { ...site.owner, system });

  async function recall(site: Site, systemId: string) {
    const [record, instance] = [ensured.get(systemId), await find(site, systemId)];
    if (!record || !instance) throw new Error('The system has no instance in EC2');
    return { record, instance };
  }

  /** Whether it came to answer in time. */
  async function setUp(site: Site, record: Ensured, instance: Instance, limitMs: number) {
    const { spec } = record;
    const isNew = !spec.savedDiskId && !tagOf(instance, 'guest');
    const packages = isNew ? (await amiOf(site, spec)).packages : [];
    let reason = '';

    const answered = await site.ec2.poll(limitMs, async () => {
      const now = await reread(site, instance.id);
      if (now && !isUp(now)) throw whyDown(now);
      record.waitsForAdminBox = !isUp(await findAdminBox(site));
      if (record.waitsForAdminBox) {
        site.log('The Admin Box is off. The system gets its name and keys when that is back');
        return true;
      }
      try {
        await setUpGuest(site, via, spec, platformOf(instance), packages);
      } catch (error) {
        if (!(error instanceof UnreachableError)) throw error;
        // Windows may take half an hour, and whoever waits should see what for.
        if (error.message !== reason) site.log(`Not ready yet. ${error.message}`);
        reason = error.message;
        return false;
      }
      await note(site, instances, instance, { guest: guestVersionOf(spec) });
      return true;
    });
    return answered ?? false;
  }

  return {
    observe(instance: Instance, systemId: string, adminBoxUp: boolean): ObservedSystem {
      const record = ensured.get(systemId);
      const running = isUp(instance);
      const bootVersion = tagOf(instance, 'boot') || undefined;
      const due = record?.waitsForAdminBox && running && adminBoxUp;
      return {
        running,
        version: record && !due ? record.spec.version : '',
        bootVersion,
        // Someone who stops it in the AWS console means it too. Only EC2's own stops are undone.
        poweredOff:
          !running && bootVersion !== undefined && !instance.StateReason?.Code?.startsWith('Server.'),
      };
    },

    async ensure(site: Site, spec: SystemSpec) {
      const record: Ensured = { rangeId: site.owner.range, spec };
      const known = ensured.get(spec.id);
      const instance = await ensureMachine(site, spec);
      // A boot that is under way ends with the set-up anyway.
      const told = tagOf(instance, 'guest');
      const due = known?.waitsForAdminBox ?? false;
      const longUp = Date.now() - Number(instance.LaunchTime) > BOOT_LIMIT_MS[platformOf(instance)];
      if (isUp(instance) && told !== guestVersionOf(spec) && (told !== undefined || due || longUp)) {
        // Its users may have broken it. That is no reason to stop it, which a failure here would.
        await setUp(site, record, instance, BOOT_LIMIT_MS[platformOf(instance)]).catch((error: unknown) => {
          if (error instanceof HostUnavailableError || site.signal.aborted) throw error;
          site.log(messageOf(error));
        });
      }
      ensured.set(spec.id, record);
    },

    async start(site: Site, systemId: string) {
      const { record, instance } = await recall(site, systemId);
      const started = await start(site, instance);
      const boot = record.spec.bootVersion;
      if (tagOf(started, 'boot') !== boot) await note(site, instances, started, { boot });
    },

    async await(site: Site, systemId: string) {
      const { record, instance } = await recall(site, systemId);
      return setUp(site, record, instance, BOOT_LIMIT_MS[platformOf(instance)]);
    },

    async stop(site: Site, systemId: string, how: { graceful: boolean }) {
      const instance = await find(site, systemId);
      if (instance) await shutDown(site, instance, how);
    },

    async remove(site: Site, system: string) {
      ensured.delete(system);
      await removeAll(site.ec2, OF_A_SYSTEM, { ...site.owner, system }, site.log);
    },

    /** Has a running Linux system write out what it holds in memory, if it will let us in. */
    async flush(site: Site, systemId: string) {
      const { spec } = ensured.get(systemId) ?? {};
      const instance = await find(site, systemId);
      if (!spec || !instance || !isUp(instance) || platformOf(instance) !== 'linux') return;
      await syncGuest(site, via, spec).catch((error: unknown) =>
        site.log(`The latest writes of ${spec.hostname} may be missing. ${messageOf(error)}`),
      );
    },

    forgetRange(rangeId: string) {
      for (const [systemId, record] of ensured) if (record.rangeId === rangeId) ensured.delete(systemId);
    },

    async windowsPassword(site: Site, systemId: string) {
      const instance = await find(site, systemId);
      if (!instance || platformOf(instance) !== 'windows') return undefined;
      const { PasswordData = '' } = await site.ec2.send(
        new GetPasswordDataCommand({ InstanceId: instance.id }),
      );
      return PasswordData.trim() ? decryptPassword(site.options.launchKey, PasswordData) : undefined;
    },
  };
}

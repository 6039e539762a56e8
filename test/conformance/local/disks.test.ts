import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { afterAll, beforeAll, describe, expect, inject, test } from 'vitest';
import { newId } from '../../../src/server/platform/ids.ts';
import { bareRange, startDaemon, type TestDaemon, work } from '../../support/daemon.ts';
import { asRoot } from '../../support/installation.ts';
import { makeOciImage } from '../../support/oci.ts';
import { requires } from '../../support/requirements.ts';

let daemon: TestDaemon;
let image: Awaited<ReturnType<typeof makeOciImage>>;

if (requires(inject('machines').missing)) {
  beforeAll(async () => {
    image = await makeOciImage();
    daemon = await startDaemon({ privateRegistries: [image.registry] });
  });
  afterAll(() => Promise.all([daemon.remove(), image.remove()]));
}

const stored = async (folder: string) =>
  (await asRoot('ls', join(daemon.data, 'host', folder))).split('\n').filter(Boolean);

/** Everything about the files that the changes below touch. `ls` would trip over a stray whiteout. */
const FINGERPRINT = `cd /; export LC_ALL=C
  ls -AR srv usr/share/misc opt 2>&1 | od -An -tx1 | cksum
  find srv usr/share/misc opt etc/issue -printf '%p %y %m %U:%G %l\\n' 2>&1 | sort | cksum
  find srv opt -type f | sort | xargs -d '\\n' -r cat | cksum
  getcap -r srv | sort
  python3 -c "import os; print(os.listxattr('/srv'), os.getxattr('/srv', 'user.link'))"`;

/** Link n of the chain. Between them they delete image files, replace folders and files with each other, and more. */
function change(n: number) {
  const changes = [
    `mkdir -p /srv/d${n % 7}/inner; echo ${n} >/srv/d${n % 7}/inner/f${n}`,
    `rm -rf /srv/d${n % 7}; mkdir /srv/d${n % 7}; echo ${n} >/srv/d${n % 7}/fresh`,
    `cp /bin/true /srv/cap${n % 3}; setcap cap_net_raw+ep /srv/cap${n % 3}`,
    `find /srv -name 'f*' -type f | sort | head -n 2 | xargs -r rm`,
    `rm -rf /srv/d${n % 7}; echo ${n} >/srv/d${n % 7}; rm /srv/d${n % 7}; rm -f /etc/issue`,
    `echo ${n} >/srv/owned; chown ${n}:${n + 1} /srv/owned; chmod 4750 /srv/owned; rm -f /srv/cap${n % 4}`,
    `rm -rf /usr/share/misc /opt; mkdir /usr/share/misc; ${n % 2 ? 'mkdir /opt' : `echo ${n} >/opt`}`,
    `ln -sfn /etc/shadow /srv/link; echo ${n} >"/srv/$(printf 'odd\\377')${n % 2}"`,
    `head -c 200000 /dev/urandom >/srv/big${n % 2}`,
  ];
  return `${changes[n % changes.length]}; python3 -c "import os; os.setxattr('/srv', 'user.link', b'${n}')"`;
}

test(
  'a chain of 200 saved disks restores at every kind of link, and frees its space',
  { timeout: 600_000 },
  async () => {
    const before = await stored('layers');
    const range = await bareRange(daemon.provider);
    const system = await range.add();
    const chain: { diskId: string; files: string }[] = [];

    for (let n = 0; n < 200; n += 1) {
      const files = await system.run(`${change(n)}; ${FINGERPRINT}`);
      chain.push({ diskId: await system.save(), files });
      if (n % 4 !== 3) continue;
      // Going on from the saved disk is what deepens the stack, and so what makes the host merge.
      await system.rebuild({ savedDiskId: chain[n]!.diskId });
      expect(await system.run(FINGERPRINT), `link ${n}`).toBe(files);
    }
    expect(new Set(chain.map(({ files }) => files)).size).toBe(200);
    expect(chain.some(({ files }) => files.includes('cap_net_raw=ep'))).toBe(true);
    const depth = Number(await system.run(`grep -m1 -o 'lowerdir=[^,]*' /proc/mounts | tr : '\\n' | wc -l`));
    expect(depth).toBeLessThanOrEqual(14);

    // A disk stands alone: with all its neighbours and its range gone, it runs under another range's ids.
    const kept = [0, 50, 101, 154, 198];
    await daemon.provider.removeDisks(
      chain.filter((_, n) => !kept.includes(n)).map(({ diskId }) => diskId),
      work,
    );
    const other = await bareRange(daemon.provider);
    await range.remove();
    for (const n of kept) {
      const copy = await other.add({ savedDiskId: chain[n]!.diskId });
      expect(await copy.run(FINGERPRINT), `link ${n}`).toBe(chain[n]!.files);
    }

    await other.remove();
    await daemon.provider.removeDisks(
      chain.map(({ diskId }) => diskId),
      work,
    );
    expect(await stored('layers')).toEqual(before);
    expect([...(await stored('disks')), ...(await stored('drafts')), ...(await stored('ranges'))]).toEqual(
      [],
    );
  },
);

test('a system keeps its files when the disk that it came from is removed, and a stopped one can be saved', async () => {
  const range = await bareRange(daemon.provider);
  const first = await range.add();
  await first.run('echo kept >/root/note');
  await daemon.provider.stopSystem(range.rangeId, first.id, { graceful: false }, work);
  const diskId = await first.save();
  const second = await range.add({ savedDiskId: diskId });
  await daemon.provider.removeDisks([diskId], work);

  expect(await second.run('cat /root/note')).toBe('kept');
  await expect(range.add({ savedDiskId: diskId })).rejects.toThrow('no longer on this host');
  await range.remove();
});

describe('OCI images', () => {
  test('run their own entry point, user and environment, and get a shell without having one', async () => {
    const range = await bareRange(daemon.provider);
    const visitor = await range.add();
    const zipped = join(image.folder, 'docker.tar.gz');
    await writeFile(zipped, gzipSync(await readFile(image.dockerArchive)));

    for (const source of [
      { archive: image.ociArchive },
      { archive: zipped },
      { reference: image.reference },
    ]) {
      const savedDiskId = newId('disk');
      await daemon.provider.imports!.importImage(savedDiskId, source, work);
      const app = await range.add({ savedDiskId });

      await expect.poll(() => visitor.run(`curl -s ${app.address}:8080`)).toBe('hello from the image');
      expect(
        await app.run('echo "$GREETING"; ls /run/app; ps -o user,args | grep -c "^app .*httpd -f"'),
      ).toBe('two words\nkeep\n1');
      expect(await app.run('nslookup -type=a box0 | tail -n 3')).toContain(visitor.address);
    }
    await range.remove();
  });

  test('are refused with the reason when they are not images, not there, not for this host or not allowed', async () => {
    const importing = (source: Parameters<TestDaemon['provider']['imports']['importImage']>[1]) =>
      daemon.provider.imports!.importImage(newId('disk'), source, work);
    const [truncated, empty] = [join(image.folder, 'truncated.tar'), join(image.folder, 'empty.tar')];
    await writeFile(truncated, (await readFile(image.dockerArchive)).subarray(0, 3000));
    await writeFile(empty, '');
    const foreign = await makeOciImage({ architecture: 's390x' });

    await expect(importing({ archive: truncated })).rejects.toThrow('not an image archive');
    await expect(importing({ archive: empty })).rejects.toThrow('not an image archive');
    await expect(importing({ archive: foreign.ociArchive })).rejects.toThrow('is for linux on s390x');
    await expect(importing({ reference: `${image.registry}/absent:1` })).rejects.toThrow('manifest unknown');
    await expect(importing({ reference: foreign.reference })).rejects.toThrow('is on a private network');
    expect(await stored('drafts')).toEqual([]);
    await foreign.remove();
  });
});

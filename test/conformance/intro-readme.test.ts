import { expect, test } from 'vitest';
import { launchRange } from '../../src/contract/ranges/lifecycle/endpoints.ts';
import { runScript } from '../../src/contract/ranges/scripts/endpoints.ts';
import { useMachines } from '../support/machines.ts';
import { finished, openRange } from '../support/ranges.ts';
import { rangeFrom, templateOf } from '../support/templates.ts';

const { call, deleteLater } = useMachines();

test("the introductory range's readme, typed as written, leads to the flag, and its template keeps what was mended", async () => {
  const started = await call(launchRange, { type: 'intro', Variables: { domain_name: 'castle.test' } });
  deleteLater(started.VpcId);
  await finished(call, started, 110_000);
  const range = await openRange(call, started.VpcId);
  const { Markdown, Systems } = await range.read();
  const idOf = (hostname: string) => Systems.find(({ Hostname }) => Hostname === hostname)!.InstanceId;

  const readme = await (await fetch(Markdown.Student.URL)).text();
  const outputs = [];
  for (const [, command] of readme.matchAll(/```sh\n(.*?)\n```/gs)) {
    const { Stdout, Stderr } = await range.exec(idOf('attacker'), command!);
    outputs.push(Stdout + Stderr);
  }

  const flag = await range.output(idOf('files'), 'cat /srv/share/finance/flag.txt');
  expect(flag).toMatch(/^FLAG\{\w+\}$/);
  expect(outputs).toEqual([
    expect.stringMatching(/10\.10\.0\.20\n(.+\n|\nPORT.*\n)*80\/tcp +open/),
    expect.stringMatching(/timed out|Timeout was reached/),
    expect.stringContaining('1 received'),
    expect.stringContaining('uid=33(www-data)'),
    expect.stringContaining('flag.txt'),
    expect.stringContaining(`\n${flag}\n`),
  ]);

  await range.output(idOf('web'), "sed -i 's/network status/mended status/' /srv/status/server.py");
  await range.output(idOf('files'), 'echo mended >/srv/share/handbook/network.txt');
  await finished(call, call(runScript, { VpcId: range.VpcId, InstanceId: idOf('web') }));
  const Variables = { domain_name: 'keep.test' };
  const copy = await rangeFrom(call, await templateOf(call, range.VpcId), { Variables }, 110_000);
  deleteLater(copy.VpcId);
  const [attacker, web] = await copy.systemIds();
  expect(await copy.output(attacker!, 'curl -s web.keep.test')).toContain('keep.test mended status');
  const handbook =
    'curl -s --retry 30 --retry-all-errors --retry-delay 1 files.keep.test/handbook/network.txt';
  expect(await copy.output(web!, handbook)).toBe('mended');
  expect(await (await fetch((await copy.read()).Markdown.Student.URL)).text()).not.toContain('castle.test');
}, 300_000);

import './build.js';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { root } from './steps.js';

const { installPackages } = await import('../dist/cli/install-packages.js');
const { missingPackages } = await import('../dist/host/packages.js');
const { findProgram } = await import('../dist/os/run.js');

const suite = process.argv[2];
const hasChromium = () =>
  ['chromium-headless-shell', 'chromium', 'chromium-browser', 'google-chrome'].some(findProgram);

const isDebian =
  existsSync('/etc/os-release') && /^ID=debian$/m.test(readFileSync('/etc/os-release', 'utf8'));

const needs =
  suite === 'vm'
    ? {
        'qemu-system-x86': findProgram('qemu-system-x86_64'),
        'openssh-client': findProgram('ssh'),
        curl: findProgram('curl'),
        openssl: findProgram('openssl'),
      }
    : {
        [isDebian ? 'chromium-headless-shell' : 'chromium']: isDebian
          ? findProgram('chromium-headless-shell')
          : hasChromium(),
        postgresql: existsSync('/usr/lib/postgresql') || findProgram('initdb'),
        procps: findProgram('ps'),
        'openssh-client': findProgram('ssh'),
        python3: findProgram('python3'),
      };
const missing = Object.keys(needs).filter((name) => !needs[name]);

// Without them, the tests that need them are skipped with the reason, or in CI fail.
if (process.platform === 'linux') await installPackages([...missingPackages(), ...missing], 'Testing');

/** Runs a suite to its end, and tells whether it passed. Held output is printed only then. */
async function passes([program, ...args], { holdOutput = false } = {}) {
  const child = spawn(program, args, {
    cwd: root,
    stdio: holdOutput ? ['ignore', 'pipe', 'pipe'] : 'inherit',
  });
  const held = [];
  for (const stream of [child.stdout, child.stderr]) stream?.on('data', (chunk) => held.push(chunk));
  const [status] = await once(child, 'close');
  process.stdout.write(Buffer.concat(held));
  return status === 0;
}

const vitest = (...projects) => passes(['vitest', 'run', ...projects.map((name) => `--project=${name}`)]);

async function withoutBrowser() {
  // The quick ones go first: on a fresh machine the images are being built meanwhile.
  const quick = await vitest('postgres', 'unit');
  return (await vitest('conformance')) && quick;
}

async function onOtherHosts() {
  const onAws = await vitest('slow-aws');
  return (await vitest('second-host')) && onAws;
}

function inBrowser(project) {
  if (hasChromium() || process.env.CI)
    return passes(['playwright', 'test', `--project=${project}`], { holdOutput: true });
  console.log('Skipped the browser tests: there is no Chromium on PATH.');
  return Promise.resolve(true);
}

const suites = {
  // Both halves spend much of their time waiting for machines, so they run side by side.
  quick: () => Promise.all([withoutBrowser(), inBrowser('quick')]),
  slow: async () => [
    await vitest('aws', 'slow', 'fuzz', 'embedded'),
    ...(await Promise.all([inBrowser('slow'), onOtherHosts()])),
  ],
  faults: async () => [await vitest('faults')],
  vm: async () => [await vitest('vm')],
};
const outcomes = await suites[suite ?? 'quick']();
process.exitCode = outcomes.every(Boolean) ? 0 : 1;

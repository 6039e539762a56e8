import type { TestProject } from 'vitest/node';
import { hostingMissing, startInstallation } from './installation.ts';
import { LOCAL_TRAITS } from './traits.ts';
import { startTwoHosts } from './two-hosts.ts';

async function startOneHost() {
  const installation = await startInstallation();
  return { ...installation, ready: installation.hostReady };
}

async function startOnSecondHost() {
  const installation = await startTwoHosts();
  async function ready() {
    await installation.bothReady();
    await installation.grant('second');
  }
  return { ...installation, ready };
}

/** One real installation for all the conformance tests that do not need to break it. */
export default async function setup(project: TestProject) {
  const missing = hostingMissing();
  const start = project.name === 'second-host' ? startOnSecondHost : startOneHost;
  const installation = missing ? undefined : await start();
  await installation?.ready().catch(async (error: unknown) => {
    await installation.remove();
    throw error;
  });
  const { url = '', token = '', data = '' } = installation ?? {};
  project.provide('machines', { url, token, data, missing, traits: LOCAL_TRAITS });
  return () => installation?.remove();
}

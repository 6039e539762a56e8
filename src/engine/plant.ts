import { type DynamicConfig, FLAG_PLACEHOLDER } from '../contract/exercises/flags/entities.ts';
import type { DesiredRange, DesiredSystem } from './desired.ts';
import type { Provider } from './provider.ts';
import { runScript } from './scripts.ts';
import { rootTargetOf } from './ssh.ts';

/** A dynamic flag with one team's value. */
export interface Seed {
  name: string;
  config: DynamicConfig;
  value: string;
}

interface Site {
  provider: Provider;
  range: DesiredRange;
  signal: AbortSignal;
}

const KEPT_OUTPUT = 16 * 1024;

/** Runs a flag's script. Its output stays out of the stage's log, which more people than the managers read. */
export async function plant(
  { provider, range, signal }: Site,
  system: DesiredSystem,
  { config, value }: Seed,
) {
  const { Username, Password } = config.Credentials ?? {};
  const target = {
    ...rootTargetOf(range, system, config.System),
    username: Username,
    ...(Password && { password: Password, privateKey: undefined }),
  };
  const script = {
    type: config.ScriptType === 'SSH' ? ('ssh' as const) : ('powershell' as const),
    source: config.Script.replaceAll(FLAG_PLACEHOLDER, value),
    variables: range.variables,
  };
  const { exitCode, output } = await runScript(provider, target, script, { signal, log() {} });
  return { exitCode, output: output.replaceAll(value, FLAG_PLACEHOLDER).slice(-KEPT_OUTPUT).toWellFormed() };
}

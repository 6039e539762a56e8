import { StringDecoder } from 'node:string_decoder';
import type { ScriptType } from '../contract/ranges/systems/entities.ts';
import type { Work } from './provider.ts';
import { connectSsh, deadlineAt, type Dialler, runOverSsh, type SshTarget } from './ssh.ts';

interface Script {
  type: ScriptType;
  source: string;
  /** Environment variables. Their names were checked when they were stored. */
  variables: Record<string, string>;
}

const TIME_LIMIT_MINUTES = 30;
const OUTPUT_LIMIT = 256 * 1024;

export const quotedForShell = (text: string) => `'${text.replaceAll("'", String.raw`'\''`)}'`;

const base64 = (text: string, encoding: BufferEncoding = 'utf8') =>
  Buffer.from(text, encoding).toString('base64');

/** The script and its variables travel on standard input, so neither shows in the system's process list. */
function asShell({ source, variables }: Script) {
  // Editors on Windows add these, and a shell would take them for part of a command.
  const text = source.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n');
  const exports = Object.entries(variables).map(([name, value]) => `export ${name}=${quotedForShell(value)}`);
  const stdin = [
    ...exports,
    'file=$(mktemp) || exit',
    `printf %s ${quotedForShell(text)} >"$file" && chmod 700 "$file"`,
    `${text.startsWith('#!') ? '' : '"$(command -v bash || echo sh)" '}"$file" </dev/null 2>&1`,
    'status=$?; rm -f "$file"; exit $status',
  ];
  return { command: 'sh', stdin: `${stdin.join('\n')}\n` };
}

function asPowerShell({ source, variables }: Script) {
  const decoded = (encoded: string) =>
    `[Text.Encoding]::UTF8.GetString([Convert]::FromBase64String(${encoded}))`;
  const settings = Object.entries(variables).map(
    ([name, value]) => `$env:${name} = ${decoded(`'${base64(value)}'`)}`,
  );
  const loader = `$ErrorActionPreference = 'Stop'; Invoke-Expression (${decoded('[Console]::In.ReadToEnd()')}); exit $LASTEXITCODE`;
  return {
    command: `pwsh -NoProfile -NonInteractive -OutputFormat Text -EncodedCommand ${base64(loader, 'utf16le')}`,
    stdin: base64([...settings, source].join('\n')),
  };
}

/** Runs a script inside a system, and gives its exit code and the end of its output. */
export async function runScript(provider: Dialler, target: SshTarget, script: Script, work: Work) {
  const client = await connectSsh(provider, target);
  const limit = deadlineAt(provider, target, TIME_LIMIT_MINUTES * 60_000);
  const decoder = new StringDecoder();
  let output = '';

  const exitCode = await runOverSsh(client, {
    ...(script.type === 'ssh' ? asShell(script) : asPowerShell(script)),
    signal: AbortSignal.any([work.signal, limit.signal]),
    onOutput(_stream, chunk) {
      const text = decoder.write(chunk).replaceAll('\0', '');
      output = (output + text).slice(-OUTPUT_LIMIT);
      work.log(text.replace(/\n$/, ''));
    },
  })
    .catch((error: unknown) => {
      throw limit.signal.aborted
        ? new Error(`The script was stopped after ${TIME_LIMIT_MINUTES} minutes`)
        : error;
    })
    .finally(limit.clear);
  return { exitCode, output: output.toWellFormed() };
}

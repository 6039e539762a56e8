// Everything that one run of Ansible needs, in a form that any provider can hand to its controller.
import { packTar } from '../os/tar.ts';
import { ansibleValues, type ValueType } from './playbook-values.ts';
import type { PlaybookJob } from './provider.ts';

interface Host {
  hostname: string;
  address: string;
  hostPublicKey: string;
  windows: boolean;
}

interface PlaybookRun {
  id: string;
  /** A tar.gz of the playbook and its roles, and the path in it of the file to run. */
  archive: Buffer;
  entry: string;
  /** The hostname of the system to run on. The other hosts are there for `delegate_to` and `hostvars`. */
  target: string;
  hosts: Host[];
  /** Signs in to every host as root. */
  privateKey: string;
  /** The range's parameters, which a playbook's own variables override. */
  parameters: Record<string, string>;
  /** Given for this run. They override everything. */
  variables: Record<string, string>;
  valueTypes: ReadonlyMap<string, ValueType>;
  timeLimitSeconds: number;
}

/** The part of a run that is stored with its job. */
export type PlaybookOrder = Pick<
  PlaybookRun,
  'id' | 'archive' | 'entry' | 'variables' | 'valueTypes' | 'timeLimitSeconds'
>;

/** What `timeout(1)` exits with. */
export const TIMED_OUT = 124;

/** An image with no Python of its own borrows one from the tools that local systems have mounted. */
const INTERPRETERS = ['/usr/bin/python3', 'python3', 'python', '/.tiltyard/tools/python'];

/**
 * Unpacks the job and runs it in a process group of its own. That is ended at the time limit, and as soon
 * as standard input closes, so a job outlives neither the server nor the connection that started it.
 */
const LAUNCH = `
size=$1 seconds=$2
shift 2
folder=$(mktemp -d) && cd "$folder" || exit
trap 'rm -rf "$folder"' EXIT
head -c "$size" | tar --extract --no-same-owner || exit
exec 3<&0
setsid timeout --kill-after=5 "$seconds" sh run "$@" </dev/null 2>&1 3<&- &
job=$!
{ cat <&3; kill -KILL -$job; } >/dev/null 2>&1 &
wait $job 2>/dev/null
status=$?
kill -KILL $! -$job 2>/dev/null
exit $status
`;

/**
 * Our settings go in the environment, which wins over an `ansible.cfg` that came with the playbook.
 * Pipelining stays off: a task then has a terminal, whose hang-up ends it when the job is cancelled.
 * SSH gets minutes to answer, since the host may be busy.
 */
const RUN = `
set -e
job=$PWD entry=$1 target=$2
chmod 600 key
mkdir playbook
tar --extract --gzip --touch --no-same-owner --file playbook.tar.gz --directory playbook
cd playbook

export LC_ALL=C.UTF-8 PYTHONUNBUFFERED=1
export ANSIBLE_HOME="$job/home" ANSIBLE_LOCAL_TEMP="$job/home/tmp" ANSIBLE_SSH_CONTROL_PATH_DIR="$job/home/ssh"
export ANSIBLE_NOCOLOR=1 ANSIBLE_STDOUT_CALLBACK=default ANSIBLE_CALLBACK_RESULT_FORMAT=yaml
export ANSIBLE_PYTHON_INTERPRETER=auto_silent ANSIBLE_PIPELINING=0 ANSIBLE_HOST_KEY_CHECKING=1 ANSIBLE_TIMEOUT=120
export ANSIBLE_SSH_ARGS="-o ControlMaster=auto -o ControlPersist=30 -o ServerAliveInterval=15 -o ServerAliveCountMax=20
  -o IdentitiesOnly=yes -o StrictHostKeyChecking=yes -o UpdateHostKeys=no -o UserKnownHostsFile=$job/known_hosts -o GlobalKnownHostsFile=none"

exec ansible-playbook --inventory "$job/inventory.json" --extra-vars "@$job/variables.json" \\
  --user root --private-key "$job/key" --limit "$target,localhost" "./$entry"
`;

/**
 * OpenSSH on Windows gives commands to `cmd`. An OCI image may have no `/bin/sh`, and its sessions still find
 * an `sh`. The controller needs the full path.
 */
const variablesOf = ({ address, windows }: Host) => ({
  ansible_host: address,
  ...(windows ? { ansible_shell_type: 'cmd' } : { ansible_shell_executable: 'sh' }),
});

function inventoryOf({ hosts, parameters, valueTypes }: PlaybookRun) {
  return {
    all: {
      hosts: Object.fromEntries(hosts.map((host) => [host.hostname, variablesOf(host)])),
      vars: { ...ansibleValues(parameters, valueTypes), ansible_interpreter_python_fallback: INTERPRETERS },
    },
  };
}

export async function makePlaybookJob(run: PlaybookRun): Promise<PlaybookJob> {
  const { id, entry, target, timeLimitSeconds } = run;
  const texts = {
    run: RUN,
    key: run.privateKey,
    known_hosts: run.hosts.map(({ address, hostPublicKey }) => `${address} ${hostPublicKey}\n`).join(''),
    'inventory.json': JSON.stringify(inventoryOf(run)),
    'variables.json': JSON.stringify(ansibleValues(run.variables, run.valueTypes)),
  };
  const input = await packTar([
    ...Object.entries(texts).map(([path, text]) => ({ path, content: Buffer.from(text) })),
    { path: 'playbook.tar.gz', content: run.archive },
  ]);
  const command = ['sh', '-c', LAUNCH, 'sh', String(input.length), String(timeLimitSeconds), entry, target];
  return { id, command, input, timeLimitSeconds };
}

// Reads Ansible's output as it goes by, to say in one sentence why a run failed.
import { TIMED_OUT } from './playbook-job.ts';

const SIGNS = {
  task: /^(?:TASK|RUNNING HANDLER) \[(.*)\] \*+$/,
  failure: /^(?:fatal: \[[^\]]+\]: FAILED!|failed: \[)/,
  unreachable: /^fatal: \[(?:[^\]]* -> )?([^\](]+)[^\]]*\]: UNREACHABLE!/,
  error: /^ERROR! (.*)/,
  wrongKey: /REMOTE HOST IDENTIFICATION HAS CHANGED|Host key for \S+ has changed/,
  noPython: /^ *python: not found|\/python3?: not found|you probably need to set the interpreter/,
};

/** The recap's line for a host, and the result of a task that another host delegated to it. */
const WORKED_ON = [/^(\S+) +: ok=[1-9]/, /^(?:ok|changed): \[\S+ -> ([^\](]+)/];

const KILLED = 137;
const QUOTED_LENGTH = 300;

const inWords = (seconds: number) =>
  seconds > 60 && seconds % 60 === 0 ? `${seconds / 60} minutes` : `${seconds} s`;

export function followPlaybook({ target, timeLimitSeconds }: { target: string; timeLimitSeconds: number }) {
  const seen: Partial<Record<keyof typeof SIGNS, string>> = {};
  let touched = false;

  function explain(exitCode: number) {
    if (exitCode === TIMED_OUT)
      return `The playbook was stopped at its time limit of ${inWords(timeLimitSeconds)}`;
    if (exitCode === KILLED) return 'Ansible was killed. It may have run out of memory';
    if (seen.unreachable && seen.wrongKey !== undefined)
      return `The SSH host key of ${seen.unreachable} is not its own. Something else answers at its address`;
    if (seen.unreachable) return `${seen.unreachable} could not be reached over SSH`;
    if (seen.error) return `Ansible could not run the playbook: ${seen.error}`;
    if (seen.noPython !== undefined)
      return `${target} has no Python, which Ansible's modules need. Install python3, or use only raw and script tasks with gather_facts: false`;
    return seen.failure ? `The task "${seen.failure}" failed` : `Ansible ended with exit code ${exitCode}`;
  }

  return {
    read(line: string) {
      touched ||= WORKED_ON.some((pattern) => pattern.exec(line)?.[1] === target);
      for (const [sign, pattern] of Object.entries(SIGNS) as [keyof typeof SIGNS, RegExp][]) {
        const match = pattern.exec(line);
        if (match) seen[sign] = sign === 'failure' ? seen.task : (match[1] ?? '').slice(0, QUOTED_LENGTH);
      }
    },

    /** Nothing for a run that went well. Ansible counts one that left the system alone as such, and we do not. */
    failureOf(exitCode: number) {
      if (exitCode !== 0) return explain(exitCode).toWellFormed();
      if (touched) return undefined;
      return `No task ran on ${target}. Give a play "hosts: all" or "hosts: ${target}"`;
    },
  };
}

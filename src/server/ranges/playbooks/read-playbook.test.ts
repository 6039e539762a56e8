import { expect, test } from 'vitest';
import { damaged, expectReadOrRefused } from '../../../../test/support/damage.ts';
import { readPlaybook } from './read-playbook.ts';

const PLAYBOOK = `# Greets.
- name: Greet
  hosts: all
  vars: &a { mode: 0755, who: "{{ user }}" }
  tasks: [{ debug: { <<: *a } }]
`;

test('a damaged playbook is read or refused', () =>
  expectReadOrRefused(damaged(PLAYBOOK), (text) => readPlaybook(Buffer.from(text))));

test.each([
  [
    `- &a { hosts: all, a: [${'1,'.repeat(500)}] }\n${'- <<: *a\n'.repeat(900)}`,
    'Its aliases make it too large',
  ],
  ['- &a { hosts: all, vars: *a }', 'It is nested more than 32 deep'],
  ['- hosts: all\n  name:\u00A0Greet\n  tasks: []', 'at line 2: It has a no-break space'],
  ['- '.repeat(500), 'It is nested more than 32 deep'],
  ['['.repeat(100_000), 'It is nested more than 32 deep'],
])('a playbook is refused as other YAML is: %#', async (text, reason) => {
  await expect(readPlaybook(Buffer.from(text))).rejects.toThrow(reason);
});

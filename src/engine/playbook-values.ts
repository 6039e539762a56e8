// People type every value as text. Ansible takes the text `false` for true, so each gets the type that is meant.

/** What a playbook's own value for a variable is. */
export type ValueType = 'text' | 'boolean' | 'number';

/** Ansible would read `{{ }}` in bare text as a template. */
type AnsibleValue = boolean | number | { __ansible_unsafe: string };

const DECIMAL = /^[+-]?(?:0|[1-9]\d{0,14})(?:\.\d+)?$/;

/** A file mode such as 0644 is no decimal, and stays text. So does a number that nothing says is one. */
function typed(text: string, type: ValueType | undefined): AnsibleValue {
  const word = text.trim().toLowerCase();
  if (type !== 'text' && (word === 'true' || word === 'false')) return word === 'true';
  if (type === 'boolean' && ['yes', 'y', 'on', '1'].includes(word)) return true;
  if (type === 'boolean' && ['no', 'n', 'off', '0'].includes(word)) return false;
  if (type === 'number' && DECIMAL.test(word)) return Number(word);
  return { __ansible_unsafe: text };
}

/** Ansible's own names are left out, since it would read them as settings. */
export const ansibleValues = (values: Record<string, string>, types: ReadonlyMap<string, ValueType>) =>
  Object.fromEntries(
    Object.entries(values)
      .filter(([name]) => !name.startsWith('ansible_'))
      .map(([name, text]) => [name, typed(text, types.get(name))]),
  );

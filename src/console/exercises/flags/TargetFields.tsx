// The fields of whatever acts on a system of each team's range: a dynamic flag, a check or an inject.
import { NativeSelect, Textarea, type TextareaProps } from '@mantine/core';
import type { GetInputPropsReturnType } from '@mantine/form';
import { MonoInput } from '../../ui/MonoInput.tsx';

/** Those of the owner's template. Without them, a system's address is typed. */
export type TemplateSystems = { Name: string; IpAddress: string }[] | undefined;

export function SystemField({ systems, ...input }: GetInputPropsReturnType & { systems: TemplateSystems }) {
  const field = { label: 'System', ...input };
  if (!systems)
    return <MonoInput {...field} description="Its address in each team's range." placeholder="10.10.0.10" />;

  const options = systems.map(({ Name, IpAddress }) => ({
    value: IpAddress,
    label: `${Name} (${IpAddress})`,
  }));
  const chosen = String(input.value);
  if (chosen && !options.some(({ value }) => value === chosen))
    options.push({ value: chosen, label: `${chosen} (not in the template)` });
  return <NativeSelect {...field} data={[{ value: '', label: 'Select a system' }, ...options]} />;
}

export const CodeInput = (props: TextareaProps) => (
  <Textarea
    autosize
    spellCheck={false}
    styles={{ input: { fontFamily: 'var(--mantine-font-family-monospace)' } }}
    minRows={3}
    maxRows={20}
    {...props}
  />
);

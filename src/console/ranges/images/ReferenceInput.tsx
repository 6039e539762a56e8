import { Loader } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { IconCheck } from '@tabler/icons-react';
import { useQuery } from '@tanstack/react-query';
import type { ComponentProps } from 'react';
import { validateImageReference } from '../../../contract/ranges/images/endpoints.ts';
import { imageReferenceProblem } from '../../../contract/ranges/images/reference.ts';
import { call } from '../../api/client.ts';
import { MonoInput } from '../../ui/MonoInput.tsx';

const PAUSE_MS = 600;

type Props = Omit<ComponentProps<typeof MonoInput>, 'value'> & { value?: string };

/** Once typing pauses on a well-formed reference, the server asks its registry whether the image is there. */
export function ReferenceInput({ value = '', error, ...input }: Props) {
  const [AMI] = useDebouncedValue(value.trim(), PAUSE_MS);
  const settled = AMI === value.trim() && AMI !== '';
  const formatProblem = settled ? imageReferenceProblem(AMI) : undefined;
  const check = useQuery({
    queryKey: [validateImageReference.path, AMI],
    queryFn: ({ signal }) => call(validateImageReference, { AMI }, { signal }),
    enabled: settled && !formatProblem,
    retry: false,
  });

  const verdict = settled ? check.data : undefined;
  const registryProblem = check.isError
    ? 'AMI could not be verified'
    : verdict?.IsValid === false && verdict.ValidationMessage;
  const found = verdict?.IsValid && <IconCheck size={16} color="var(--tone-success)" aria-hidden />;
  return (
    <MonoInput
      label="Image reference"
      description={`${found ? 'The image was found. ' : ''}The system runs the image's own entry point, and still gets a terminal.`}
      placeholder="registry.example/team/app:1.0"
      value={value}
      error={error || formatProblem || registryProblem}
      rightSection={check.isFetching ? <Loader size={14} aria-label="Checking" /> : found}
      {...input}
    />
  );
}

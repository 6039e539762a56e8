import { Loader } from '@mantine/core';
import { IconCheck } from '@tabler/icons-react';
import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import { type ComponentProps, type ReactNode, useState } from 'react';
import type { OutputOf } from '../../../contract/endpoint.ts';
import { amiFormatProblem } from '../../../contract/hosts/aws/ami.ts';
import { validateImageReference } from '../../../contract/ranges/images/endpoints.ts';
import { call } from '../../api/client.ts';
import { MonoInput } from '../../ui/MonoInput.tsx';

const NOT_VALID = 'AMI is not valid';

type AmiCheck =
  | { state: 'none' | 'processing' }
  | { state: 'invalid format' | 'deep invalid'; problem: string }
  | { state: 'deep valid'; found: string };

function checkOf(
  ami: string,
  { data, isError }: UseQueryResult<OutputOf<typeof validateImageReference>>,
): AmiCheck {
  const formatProblem = amiFormatProblem(ami);
  if (!ami) return { state: 'none' };
  if (formatProblem) return { state: 'invalid format', problem: formatProblem };
  if (isError) return { state: 'deep invalid', problem: 'AMI could not be verified' };
  if (!data) return { state: 'processing' };
  if (!data.IsValid) return { state: 'deep invalid', problem: data.ValidationMessage };
  return { state: 'deep valid', found: data.ValidationMessage };
}

/** As soon as an id is well formed, the server asks AWS whether a system can be launched from it. */
export function useAmiCheck(Host: string) {
  const [typed, setTyped] = useState('');
  const AMI = typed.trim();
  const query = useQuery({
    queryKey: [validateImageReference.path, Host, AMI],
    queryFn: ({ signal }) => call(validateImageReference, { AMI, Host }, { signal }),
    enabled: !amiFormatProblem(AMI),
    retry: false,
  });
  const check = checkOf(AMI, query);
  return {
    setTyped,
    check,
    image: query.data && { Name: AMI, OS: query.data.OS, DiskSize: query.data.DiskSize },
    /** Why the wizard cannot go on with it. */
    refusal: check.state === 'deep valid' ? undefined : NOT_VALID,
  };
}

const signs: Partial<Record<AmiCheck['state'], ReactNode>> = {
  processing: <Loader size={14} aria-label="Checking" />,
  'deep valid': <IconCheck size={16} color="var(--tone-success)" aria-hidden />,
};

const HINT = "It must be in the range's region, and run cloud-init or EC2Launch.";

export function AmiInput({ check, error, ...input }: ComponentProps<typeof MonoInput> & { check: AmiCheck }) {
  // The wizard's refusal is out of date once the check has passed.
  const refusal = check.state !== 'deep valid' || error !== NOT_VALID ? error : undefined;
  const problems = [refusal, 'problem' in check && check.problem].filter((each) => typeof each === 'string');
  return (
    <MonoInput
      label="AMI"
      description={check.state === 'deep valid' ? check.found : HINT}
      placeholder="ami-0123456789abcdef0"
      error={problems.join('. ')}
      rightSection={signs[check.state]}
      {...input}
    />
  );
}

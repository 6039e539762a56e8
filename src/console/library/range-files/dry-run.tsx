import { Text } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import type { Endpoint, InputOf } from '../../../contract/endpoint.ts';
import { call } from '../../api/client.ts';
import { Notice } from '../../ui/Notice.tsx';

/** A call that only looks. Unlike an action it reads nothing again, and its refusal stays on the page. */
export const useDryRun = <E extends Endpoint>(endpoint: E) =>
  useMutation({ mutationFn: (input: InputOf<E>) => call(endpoint, { ...input, DryRun: true }) });

export const FileFaults = ({ error }: { error: Error | null }) =>
  error && (
    <Notice tone="critical" title="This file cannot be used">
      <Text ff="monospace" fz="xs" style={{ whiteSpace: 'pre-wrap', overflowWrap: 'anywhere' }}>
        {error.message}
      </Text>
    </Notice>
  );

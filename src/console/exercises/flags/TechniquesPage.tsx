import { Button, FileButton, Group, Stack, Text } from '@mantine/core';
import { IconUpload } from '@tabler/icons-react';
import { useMutation, useQuery } from '@tanstack/react-query';
import { toRequest } from '../../../contract/endpoint.ts';
import {
  ATTACK_CREDIT,
  fetchTechniques,
  resetTechniques,
  uploadTechniques,
} from '../../../contract/exercises/flags/techniques.ts';
import { counted } from '../../../contract/text.ts';
import { useAction } from '../../api/action.ts';
import { queryClient } from '../../api/client.ts';
import { reportFailure } from '../../api/failures.ts';
import { useApiForm } from '../../api/form.ts';
import { Loaded } from '../../api/Loaded.tsx';
import { upload } from '../../api/upload.ts';
import { ActionButton } from '../../ui/ActionButton.tsx';
import { Form } from '../../ui/Form.tsx';
import { MonoInput } from '../../ui/MonoInput.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { toast } from '../../ui/toast.ts';
import { techniquesQuery } from './queries.ts';

const FAILURE = 'Failed to import techniques';
const IMPORTED = 'Imported the techniques';

function UploadButton() {
  const send = useMutation({
    mutationFn: (file: File) =>
      upload({ url: location.origin + toRequest(uploadTechniques, {}).url, fields: {} }, file),
    async onSuccess() {
      toast.success(IMPORTED);
      await queryClient.invalidateQueries();
    },
    onError: (error) => reportFailure(error, FAILURE),
  });
  return (
    <FileButton
      key={send.submittedAt}
      accept=".json"
      onChange={(file) => file && send.mutate(file)}
      inputProps={{ 'aria-label': 'STIX file' }}
    >
      {(props) => (
        <Button {...props} variant="default" leftSection={<IconUpload size={15} />} loading={send.isPending}>
          Upload the file instead
        </Button>
      )}
    </FileButton>
  );
}

/** The operator's import of the full ATT&CK list. */
export function TechniquesPage() {
  const query = useQuery(techniquesQuery);
  const reset = useAction(resetTechniques, { failure: 'Failed to reset techniques' });
  const form = useApiForm(fetchTechniques, {
    initialValues: { url: '' },
    toInput: (values) => values,
    failure: FAILURE,
    success: IMPORTED,
  });
  return (
    <Stack maw="var(--form-width)">
      <Panel title="ATT&CK techniques" description="What flags are tagged with, in every organisation.">
        <Loaded query={query} failure="Failed to load techniques">
          {({ Techniques, Imported }) => (
            <Stack>
              <Group justify="space-between">
                <Text>
                  {Imported
                    ? `${counted(Techniques.length, 'technique')}, imported.`
                    : `The ${Techniques.length} common techniques that ship with Tiltyard.`}
                </Text>
                {Imported && (
                  <ActionButton onClick={() => reset.mutate({})}>Use the built-in list</ActionButton>
                )}
              </Group>
              <Form form={form} submitLabel="Import" secondary={<UploadButton />}>
                <MonoInput
                  label="Address of MITRE's STIX file"
                  description="The server downloads it once. MITRE publishes it as enterprise-attack.json."
                  {...form.getInputProps('url')}
                />
              </Form>
            </Stack>
          )}
        </Loaded>
      </Panel>
      <Text size="xs" c="dimmed">
        {ATTACK_CREDIT}
      </Text>
    </Stack>
  );
}

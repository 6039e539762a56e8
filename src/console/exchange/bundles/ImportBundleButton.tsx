import { Button, FileInput, Group, Progress, Stack, Text, TextInput } from '@mantine/core';
import { IconPackageImport } from '@tabler/icons-react';
import { useMutation } from '@tanstack/react-query';
import { linkOptions, useNavigate } from '@tanstack/react-router';
import { useEffect, useRef, useState } from 'react';
import { type OutputOf, uploadUrl } from '../../../contract/endpoint.ts';
import { ApiError } from '../../../contract/errors.ts';
import { BUNDLE_EXTENSION, importBundle } from '../../../contract/exchange/bundles/endpoints.ts';
import { queryClient } from '../../api/client.ts';
import { upload } from '../../api/upload.ts';
import { ActionButton } from '../../ui/ActionButton.tsx';
import { openDialog } from '../../ui/dialog.tsx';
import { useFormState } from '../../ui/form-state.ts';
import { Form } from '../../ui/Form.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { LeftOut } from './LeftOut.tsx';

const PAGES = {
  template: (templateId: string) => linkOptions({ to: '/templates/$templateId', params: { templateId } }),
  scenario: (scenarioId: string) => linkOptions({ to: '/scenarios/$scenarioId', params: { scenarioId } }),
  event: (eventId: string) => linkOptions({ to: '/events/a/$eventId', params: { eventId } }),
};

function Imported({ made, close }: { made: OutputOf<typeof importBundle>; close: () => void }) {
  const navigate = useNavigate();
  function open() {
    close();
    void navigate(PAGES[made.Kind](made.Id));
  }
  return (
    <Stack>
      <Notice tone="success">
        Imported the {made.Kind} {made.Name}
        {made.Kind !== 'template' && made.TemplateId ? ', with its template.' : '.'}
      </Notice>
      <LeftOut items={made.LeftOut} />
      <Group justify="flex-end">
        <Button onClick={open}>Open {made.Kind}</Button>
      </Group>
    </Stack>
  );
}

function ImportForm({ close }: { close: () => void }) {
  const [share, setShare] = useState(0);
  const sending = useRef<AbortController>(undefined);
  useEffect(() => () => sending.current?.abort(), []);
  const form = useFormState<{ Name: string; file: File | null }>({
    initialValues: { Name: '', file: null },
    validate: ({ file }) => ({ file: file ? undefined : 'Choose a file' }),
  });

  const { mutate, isPending, data } = useMutation({
    async mutationFn(file: File) {
      const path = uploadUrl(importBundle, { Name: form.getValues().Name.trim() || undefined });
      const { signal } = (sending.current = new AbortController());
      const address = { url: new URL(path, location.href).href, fields: {} };
      return importBundle.output.parse(await upload(address, file, { onProgress: setShare, signal }));
    },
    onSuccess: () => queryClient.invalidateQueries(),
    onError: (error) =>
      form.setFieldError('file', error instanceof ApiError ? error.message : 'Failed to upload file'),
  });
  if (data) return <Imported made={data} close={close} />;

  function submit() {
    const { file } = form.getValues();
    if (!form.validate().hasErrors && file) mutate(file);
  }
  return (
    <Form form={{ ...form, submit, pending: isPending }} submitLabel="Import" onCancel={close}>
      <FileInput
        label="Bundle"
        placeholder="Browse…"
        description={`A template, scenario or event that an installation exported as a ${BUNDLE_EXTENSION} file.`}
        disabled={isPending}
        data-autofocus
        {...form.getInputProps('file')}
      />
      <TextInput
        label="Name"
        placeholder="As in the bundle"
        maxLength={100}
        disabled={isPending}
        {...form.getInputProps('Name')}
      />
      {isPending && (
        <div>
          <Progress value={share * 100} animated={share === 1} aria-label="Import" />
          <Text c="dimmed" size="xs" mt={4}>
            {share < 1 ? 'Uploading.' : 'Checking and unpacking.'} Closing this cancels the import.
          </Text>
        </div>
      )}
    </Form>
  );
}

export const ImportBundleButton = () => (
  <ActionButton
    icon={IconPackageImport}
    onClick={() => openDialog({ title: 'Import a bundle', content: (close) => <ImportForm close={close} /> })}
  >
    Import bundle
  </ActionButton>
);

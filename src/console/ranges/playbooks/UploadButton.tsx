import { FileInput, Textarea, TextInput } from '@mantine/core';
import { IconUpload } from '@tabler/icons-react';
import { useMutation } from '@tanstack/react-query';
import { ApiError } from '../../../contract/errors.ts';
import { tooLargeMessage } from '../../../contract/files.ts';
import { uploadPlaybook } from '../../../contract/ranges/playbooks/endpoints.ts';
import { type Playbook, PLAYBOOK_LIMITS } from '../../../contract/ranges/playbooks/entities.ts';
import { MEGABYTE } from '../../../contract/units.ts';
import { queryClient } from '../../api/client.ts';
import { messageOf } from '../../api/failures.ts';
import { upload } from '../../api/upload.ts';
import { ActionButton } from '../../ui/ActionButton.tsx';
import { openDialog } from '../../ui/dialog.tsx';
import { useFormState } from '../../ui/form-state.ts';
import { Form } from '../../ui/Form.tsx';
import { MonoInput } from '../../ui/MonoInput.tsx';
import { toast } from '../../ui/toast.ts';

interface Props {
  /** The playbook to replace. */
  former?: Playbook;
}

const { uploadBytes, entries } = PLAYBOOK_LIMITS;

function fileProblem(file: File | null) {
  if (!file) return 'Choose a file';
  return file.size > uploadBytes ? tooLargeMessage(uploadBytes) : undefined;
}

function UploadForm({ former, close }: Props & { close: () => void }) {
  const form = useFormState({
    initialValues: {
      file: null as File | null,
      Name: former?.Name ?? '',
      Description: former?.Description ?? '',
      Entry: '',
    },
    validate: ({ file }) => ({ file: fileProblem(file) }),
  });

  const { mutate, isPending } = useMutation({
    async mutationFn(file: File) {
      const { file: _file, ...texts } = form.getValues();
      // What is not sent stays as the server has it.
      const edited = Object.entries(texts).filter(([field, text]) => form.isDirty(field) && text.trim());
      const given = former ? [...edited, ['PlaybookId', former.PlaybookId]] : edited;
      const url = new URL(`/api/${uploadPlaybook.path}?${new URLSearchParams(given)}`, location.href).href;
      return uploadPlaybook.output.parse(await upload({ url, fields: {} }, file));
    },
    async onSuccess({ Name }) {
      toast.success(`${former ? 'Replaced' : 'Added'} ${Name}`);
      await queryClient.invalidateQueries();
      close();
    },
    onError: (error) =>
      form.setErrors(
        (error instanceof ApiError && error.fields) || { file: messageOf(error, 'Failed to upload file') },
      ),
  });

  const { file } = form.values;
  function submit() {
    if (!form.validate().hasErrors && file) mutate(file);
  }

  return (
    <Form form={{ ...form, submit, pending: isPending }} submitLabel="Upload" onCancel={close}>
      <FileInput
        label="File"
        placeholder="Browse…"
        description={`YAML, or a zip or tar.gz with roles: at most ${uploadBytes / MEGABYTE} MB and ${entries} entries.`}
        data-autofocus
        {...form.getInputProps('file')}
      />
      {file && !/\.ya?ml$/i.test(file.name) && (
        <MonoInput
          label="File to run"
          placeholder={former ? 'The same as before' : 'site.yml'}
          description={
            former ? 'Needed only to run another file.' : 'Needed if the archive has several playbooks.'
          }
          {...form.getInputProps('Entry')}
        />
      )}
      <TextInput label="Name" placeholder="Its first play's name" {...form.getInputProps('Name')} />
      <Textarea
        label="Description"
        placeholder="The comment that it begins with"
        autosize
        minRows={2}
        {...form.getInputProps('Description')}
      />
    </Form>
  );
}

export function UploadButton({ former }: Props) {
  const title = former ? `Replace ${former.Name}` : 'Add playbook';
  const open = () => openDialog({ title, content: (close) => <UploadForm former={former} close={close} /> });
  return (
    <ActionButton icon={IconUpload} aria-label={title} onClick={open} {...(former && { size: 'xs' })}>
      {former ? 'Replace' : title}
    </ActionButton>
  );
}

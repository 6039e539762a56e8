import { Box, Checkbox, FileInput, Group, Progress, Text, Textarea, TextInput } from '@mantine/core';
import { IconPaperclip } from '@tabler/icons-react';
import { tooLargeMessage } from '../../../contract/files.ts';
import { getUploadUrl } from '../../../contract/ranges/documents/endpoints.ts';
import { useFormState } from '../../ui/form-state.ts';
import { Form } from '../../ui/Form.tsx';
import { formatSize } from '../../ui/format.ts';
import { ButtonLink } from '../../ui/links.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { useFileUpload } from './file-upload.ts';
import { toPage, useShelf } from './shelf.ts';

const { shape } = getUploadUrl.input;

function fileProblem(file: File | null, maxSize: number) {
  if (!file) return 'Choose a file';
  return file.size > maxSize ? tooLargeMessage(maxSize) : undefined;
}

export function UploadPage() {
  const { wording, MaxFileSize } = useShelf();
  const { start, pending, share } = useFileUpload();
  const form = useFormState({
    initialValues: { file: null as File | null, name: '', description: '', student: false },
    validate: ({ file, name, description }) => ({
      file: fileProblem(file, MaxFileSize),
      name: shape.name.safeParse(name.trim() || undefined).error?.issues[0]?.message,
      description: shape.description.safeParse(description).error?.issues[0]?.message,
    }),
  });
  const { file, name, description, student } = form.values;

  function submit() {
    if (pending || form.validate().hasErrors || !file) return;
    // From here on, leaving asks about the upload.
    form.resetDirty();
    start({ file, name: name.trim() || undefined, description, access: student ? 'student' : 'admin' });
  }

  return (
    <Box maw="var(--form-width)">
      <Panel title="Upload a file">
        <Form
          form={{ ...form, submit, pending }}
          submitLabel="Upload"
          secondary={
            <ButtonLink {...toPage('files')} variant="default">
              Cancel
            </ButtonLink>
          }
        >
          <FileInput
            label="File"
            placeholder="Browse…"
            description={`Up to ${formatSize(MaxFileSize)}`}
            leftSection={<IconPaperclip size={15} />}
            leftSectionPointerEvents="none"
            disabled={pending}
            {...form.getInputProps('file')}
          />
          <TextInput
            label="Name"
            placeholder={file?.name}
            disabled={pending}
            {...form.getInputProps('name')}
          />
          <Textarea label="Description" rows={3} disabled={pending} {...form.getInputProps('description')} />
          <Checkbox
            label={wording.studentAccess}
            disabled={pending}
            {...form.getInputProps('student', { type: 'checkbox' })}
          />
          {pending && file && (
            <Group gap="sm">
              <Progress aria-label="Upload progress" value={Math.floor(share * 100)} flex={1} />
              <Text c="dimmed" size="xs" ff="monospace">
                {formatSize(Math.round(share * file.size))} of {formatSize(file.size)}
              </Text>
            </Group>
          )}
        </Form>
      </Panel>
    </Box>
  );
}

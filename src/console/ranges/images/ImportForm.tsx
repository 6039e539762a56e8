import { Button, FileInput, NativeSelect, Progress, Text, TextInput } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { useEffect, useRef, useState } from 'react';
import {
  contentsOfFile,
  imageNameOfFile,
  type ImportContents,
  importImage,
} from '../../../contract/ranges/images/imports.ts';
import { queryClient } from '../../api/client.ts';
import { messageOf } from '../../api/failures.ts';
import { useFormState } from '../../ui/form-state.ts';
import { Form } from '../../ui/Form.tsx';
import { formatSize } from '../../ui/format.ts';
import { toast } from '../../ui/toast.ts';
import { chosenHardware, HardwareFields, type HardwareValues, NO_HARDWARE } from './HardwareFields.tsx';
import { type ImportProgress, sendImage, type Sending } from './send.ts';

const FAILED = 'The import did not finish';

const CONTENTS: Record<ImportContents, { label: string; detail: string }> = {
  disk: { label: "A virtual machine's disk", detail: 'qcow2, raw, VMDK, VHDX or OVA.' },
  iso: {
    label: 'An ISO to install from',
    detail:
      'A system gets a blank disk, and this in its drive. Install on its screen, then save it as an image.',
  },
  container: {
    label: 'A container image',
    detail: 'As docker save, podman save or skopeo writes it, gzipped or not.',
  },
};

function ProgressLine({ line }: { line: string }) {
  const percent = /(\d+)%$/.exec(line)?.[1];
  return (
    <div>
      <Progress value={Number(percent ?? 100)} animated={!percent} aria-label="Import" />
      <Text component="output" c="dimmed" size="xs">
        {line}
      </Text>
    </div>
  );
}

interface Props {
  host: string | undefined;
  /** Not called if the dialog was closed first. */
  onImported: (imageId: string) => void;
  close: () => void;
}

type Values = HardwareValues & { file: File | null; Name: string; Contents: ImportContents };

export function ImportForm({ host, onImported, close }: Props) {
  const [progress, setProgress] = useState<ImportProgress>();
  const open = useRef(new AbortController());
  useEffect(() => {
    const controller = (open.current = new AbortController());
    return () => controller.abort();
  }, []);

  const form = useFormState<Values>({
    initialValues: { file: null, Name: '', Contents: 'disk', ...NO_HARDWARE },
    validate: ({ Name, file }) => ({
      Name: importImage.input.shape.Name.safeParse(Name).error?.issues[0]?.message,
      file: file ? undefined : 'Choose a file',
    }),
  });

  const { mutate, isPending } = useMutation({
    mutationFn: (sending: Sending) => sendImage(sending, setProgress),
    async onSuccess({ ImageId }, { input, signal }) {
      await queryClient.invalidateQueries();
      toast.success(`Imported ${input.Name}`);
      if (signal.aborted) return;
      onImported(ImageId);
      close();
    },
    onError(error, { input, signal }) {
      if (!signal.aborted) form.setFieldError('file', messageOf(error, FAILED));
      else if (progress?.arrived) toast.error(`${input.Name} was not imported. ${messageOf(error, FAILED)}`);
    },
  });

  const { file, Name, Contents } = form.values;

  function choose(next: File | null) {
    form.setFieldValue('file', next);
    if (!next) return;
    form.setFieldValue('Contents', contentsOfFile(next.name));
    if (Name === '' || Name === imageNameOfFile(file?.name ?? ''))
      form.setFieldValue('Name', imageNameOfFile(next.name));
  }

  function submit() {
    if (form.validate().hasErrors || !file) return;
    const input = {
      Name,
      Contents,
      Host: host,
      ...(Contents !== 'container' && chosenHardware(form.values)),
    };
    mutate({ input, file, signal: open.current.signal });
  }

  const cancel = (
    <Button variant="default" onClick={close}>
      {isPending && progress?.arrived ? 'Finish in the background' : 'Cancel'}
    </Button>
  );
  return (
    <Form form={{ ...form, submit, pending: isPending }} submitLabel="Import" secondary={cancel}>
      <FileInput
        label="File"
        placeholder="Browse…"
        description={file && formatSize(file.size)}
        data-autofocus
        disabled={isPending}
        {...form.getInputProps('file')}
        onChange={choose}
      />
      <NativeSelect
        label="Contents"
        description={CONTENTS[Contents].detail}
        data={Object.entries(CONTENTS).map(([value, { label }]) => ({ value, label }))}
        disabled={isPending}
        {...form.getInputProps('Contents')}
      />
      <TextInput label="Image name" disabled={isPending} {...form.getInputProps('Name')} />
      {Contents !== 'container' && (
        <HardwareFields inputProps={form.getInputProps} detected={Contents === 'disk'} disabled={isPending} />
      )}
      {isPending && progress && <ProgressLine line={progress.line} />}
    </Form>
  );
}

import { useMutation } from '@tanstack/react-query';
import { type Endpoint, type InputOf, type OutputOf, uploadUrl } from '../../../contract/endpoint.ts';
import { queryClient } from '../../api/client.ts';
import { postWithProgress } from '../../api/upload.ts';

interface Sending<E extends Endpoint> {
  file: File;
  input: InputOf<E>;
}

/** An import in two steps: `look` sends the file for a dry run, and `confirm` sends it again in earnest. */
export function useFileImport<E extends Endpoint>(endpoint: E, onDone?: (reply: OutputOf<E>) => unknown) {
  async function send({ file, input }: Sending<E>, DryRun: boolean) {
    const form = new FormData();
    form.append('file', file, file.name);
    return (await postWithProgress(uploadUrl(endpoint, { ...input, DryRun }), form, {})) as OutputOf<E>;
  }
  const preview = useMutation({ mutationFn: (sending: Sending<E>) => send(sending, true) });
  const real = useMutation({
    mutationFn: (sending: Sending<E>) => send(sending, false),
    onSuccess: (reply) => Promise.all([queryClient.invalidateQueries(), onDone?.(reply)]),
  });
  return {
    file: preview.variables?.file,
    preview: preview.data,
    done: real.data,
    error: real.error ?? preview.error,
    isPending: preview.isPending || real.isPending,
    look(file: File, input: InputOf<E>) {
      real.reset();
      preview.mutate({ file, input });
    },
    confirm(more?: Partial<InputOf<E>>) {
      if (preview.variables)
        real.mutate({ ...preview.variables, input: { ...preview.variables.input, ...more } });
    },
  };
}

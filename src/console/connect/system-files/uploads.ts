import { useEffect, useRef, useState } from 'react';
import { type InputOf, toRequest } from '../../../contract/endpoint.ts';
import { listSystemFiles, uploadSystemFile } from '../../../contract/ranges/systems/files.ts';
import { hasCode, queryClient } from '../../api/client.ts';
import { reportFailure } from '../../api/failures.ts';
import { postWithProgress } from '../../api/upload.ts';
import { confirm } from '../../ui/confirm.tsx';
import { toast } from '../../ui/toast.ts';

type Place = Pick<InputOf<typeof uploadSystemFile>, 'VpcId' | 'InstanceId'> & { Folder: string };

/** Sends files one after another, and asks before it replaces one. What is under way stops with its dialog. */
export function useUploads() {
  const [current, setCurrent] = useState<{ name: string; share: number }>();
  const running = useRef<AbortController>(null);
  const cancel = () => running.current?.abort();
  useEffect(() => () => running.current?.abort(), []);

  async function send(place: Place, files: File[], Replace = false) {
    const { signal } = (running.current = new AbortController());
    const inTheWay: File[] = [];
    for (const file of files) {
      const { url } = toRequest(uploadSystemFile, { ...place, FileName: file.name, Replace });
      const query = new URLSearchParams({ ...place, FileName: file.name, Replace: String(Replace) });
      const onProgress = (share: number) => setCurrent({ name: file.name, share });
      onProgress(0);
      try {
        await postWithProgress(`${url}?${query.toString()}`, file, { onProgress, signal });
        toast.success(`Uploaded ${file.name}`);
      } catch (error) {
        if (signal.aborted) break;
        if (hasCode(error, 'conflict')) inTheWay.push(file);
        else reportFailure(error, `Failed to upload ${file.name}`);
      }
    }
    setCurrent(undefined);
    void queryClient.invalidateQueries({ queryKey: [listSystemFiles.path] });

    if (inTheWay.length === 0 || signal.aborted) return;
    confirm({
      title: 'Replace what is there?',
      message: `${place.Folder} already holds ${inTheWay.map(({ name }) => name).join(', ')}.`,
      confirmLabel: 'Replace',
      danger: true,
      onConfirm: async () => void send(place, inTheWay, true),
    });
  }
  return { current, send, cancel };
}

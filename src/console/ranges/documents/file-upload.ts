import { useMutation } from '@tanstack/react-query';
import { useBlocker } from '@tanstack/react-router';
import { useEffect, useRef, useState } from 'react';
import { getUploadUrl } from '../../../contract/ranges/documents/endpoints.ts';
import type { DocumentAccess } from '../../../contract/ranges/documents/entities.ts';
import { call, queryClient } from '../../api/client.ts';
import { reportFailure } from '../../api/failures.ts';
import { upload } from '../../api/upload.ts';
import { toast } from '../../ui/toast.ts';
import { useGoToPage, useShelf } from './shelf.ts';

interface NewFile {
  file: File;
  name?: string;
  description: string;
  access: DocumentAccess;
}

/** Asks for an address, posts the file to it, and goes to the list. Leaving the page stops it, after a question. */
export function useFileUpload() {
  const { owner } = useShelf();
  const goTo = useGoToPage();
  const [share, setShare] = useState(0);
  const running = useRef<AbortController>(undefined);
  useEffect(() => () => running.current?.abort(), []);
  useBlocker({
    shouldBlockFn: () => running.current !== undefined && !window.confirm('Stop the upload?'),
    enableBeforeUnload: () => running.current !== undefined,
  });

  const { mutate, isPending } = useMutation({
    async mutationFn({ file, ...details }: NewFile) {
      const { signal } = (running.current = new AbortController());
      let failure = 'Failed to get upload url';
      setShare(0);
      try {
        const { UrlData } = await call(
          getUploadUrl,
          { ...owner, ...details, fileName: file.name },
          { signal },
        );
        failure = 'Failed to upload file';
        await upload(UrlData, file, { onProgress: setShare, signal });
      } catch (error) {
        if (!signal.aborted) reportFailure(error, failure);
        throw error;
      } finally {
        running.current = undefined;
      }
    },
    async onSuccess(_reply, { file, name }) {
      toast.success(`Uploaded ${name ?? file.name}`);
      await queryClient.invalidateQueries();
    },
  });

  return {
    start: (file: NewFile) => mutate(file, { onSuccess: () => void goTo('files') }),
    pending: isPending,
    share,
  };
}

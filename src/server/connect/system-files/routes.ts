import { posix } from 'node:path';
import { create as contentDisposition } from 'content-disposition';
import {
  downloadSystemFile,
  listSystemFiles,
  uploadSystemFile,
} from '../../../contract/ranges/systems/files.ts';
import type { Feature } from '../../platform/http/routes.ts';
import { handleCommand, handleRaw, type RangeServices } from '../../ranges/services.ts';
import { listFolder, readFile } from './read.ts';
import { assertTransferAllowed, withSftp } from './sftp.ts';
import { writeFile } from './upload.ts';

export const systemFiles: Feature<RangeServices> = {
  routes: [
    handleCommand(listSystemFiles, (services, call, reply) => {
      assertTransferAllowed(call);
      const path = call.input.Folder;
      return withSftp(services, call, { path, reply }, (sftp) => listFolder(sftp, path));
    }),

    handleRaw(downloadSystemFile, async (services, call, reply) => {
      call.insist(assertTransferAllowed);
      const { Folder, FileName } = call.input;
      const path = posix.join(Folder, FileName);
      const content = await withSftp(services, call, { path, reply }, (sftp) => readFile(sftp, path));
      // What comes out of a range must never run as a page of the console.
      reply.headers({
        'content-type': 'application/octet-stream',
        'content-disposition': contentDisposition(FileName),
        'content-security-policy': "sandbox; default-src 'none'",
      });
      return content;
    }),

    handleRaw(uploadSystemFile, async (services, call, reply) => {
      call.insist(assertTransferAllowed);
      const { Folder, FileName, Replace } = call.input;
      const path = posix.join(Folder, FileName);
      await withSftp(services, call, { path, reply }, (sftp) =>
        writeFile(sftp, path, call.request.raw, Replace),
      );
      return { result: 'success' };
    }),
  ],
};

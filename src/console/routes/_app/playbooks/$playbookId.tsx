import { createFileRoute, redirect } from '@tanstack/react-router';
import { z } from 'zod';
import { reportFailure } from '../../../api/failures.ts';
import { load } from '../../../api/query.ts';
import { PlaybookPage } from '../../../ranges/playbooks/PlaybookPage.tsx';
import { playbookQuery } from '../../../ranges/playbooks/queries.ts';
import { wayBack } from '../../../ranges/playbooks/way-back.ts';

const text = z.string().optional().catch(undefined);

export const Route = createFileRoute('/_app/playbooks/$playbookId')({
  validateSearch: z.object({ returnTo: text, file: text }),
  loaderDeps: ({ search }) => search,
  async loader({ params, deps, preload }) {
    try {
      await load(playbookQuery(params.playbookId, deps.file));
    } catch (error) {
      if (!preload) reportFailure(error, 'Failed to load playbook');
      throw redirect({ href: wayBack(deps.returnTo), replace: true });
    }
  },
  component: PlaybookPage,
});

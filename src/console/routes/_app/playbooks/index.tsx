import { createFileRoute } from '@tanstack/react-router';
import { load } from '../../../api/query.ts';
import { requireAbility } from '../../../api/user.ts';
import { PlaybooksPage } from '../../../ranges/playbooks/PlaybooksPage.tsx';
import { playbooksQuery } from '../../../ranges/playbooks/queries.ts';

export const Route = createFileRoute('/_app/playbooks/')({
  beforeLoad: requireAbility('canManagePlaybooks'),
  loader: () => load(playbooksQuery),
  component: PlaybooksPage,
});

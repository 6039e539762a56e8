import { createFileRoute } from '@tanstack/react-router';
import { requireAbility } from '../../../api/user.ts';
import { OperatorLayout } from '../../../installation/operator/OperatorLayout.tsx';

export const Route = createFileRoute('/_app/operator')({
  beforeLoad: requireAbility('canOperate'),
  component: OperatorLayout,
});

import { createFileRoute } from '@tanstack/react-router';
import { DeleteRangePage } from '../../../../../pages/ranges/DeleteRangePage.tsx';

export const Route = createFileRoute('/_app/labs/$vpcId/settings/delete')({ component: DeleteRangePage });

import { createFileRoute } from '@tanstack/react-router';
import { EditUserPage } from '../../../../pages/users/EditUserPage.tsx';

export const Route = createFileRoute('/_app/users/edit-user/$userId')({ component: EditUserPage });

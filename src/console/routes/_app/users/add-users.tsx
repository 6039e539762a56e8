import { createFileRoute } from '@tanstack/react-router';
import { AddUsersPage } from '../../../pages/users/AddUsersPage.tsx';

export const Route = createFileRoute('/_app/users/add-users')({ component: AddUsersPage });

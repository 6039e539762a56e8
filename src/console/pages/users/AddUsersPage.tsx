import { Box } from '@mantine/core';
import { useUser } from '../../api/user.ts';
import { UsersCrumb } from '../../people/users/UsersCrumb.tsx';
import { PageHeader } from '../../ui/PageHeader.tsx';
import { DirectoryForm } from './DirectoryForm.tsx';
import { InviteForm } from './InviteForm.tsx';

export function AddUsersPage() {
  const { Platform } = useUser();
  return (
    <>
      <PageHeader parents={<UsersCrumb />} title="Add users" />
      <Box maw="var(--form-width)">{Platform === 'parent' ? <DirectoryForm /> : <InviteForm />}</Box>
    </>
  );
}

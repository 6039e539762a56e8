import { Stack, TextInput } from '@mantine/core';
import { IconTrash } from '@tabler/icons-react';
import { useQuery } from '@tanstack/react-query';
import { useNavigate, useParams } from '@tanstack/react-router';
import { updateUser } from '../../../contract/people/users/endpoints.ts';
import type { UserDetails } from '../../../contract/people/users/entities.ts';
import { useEditForm } from '../../api/edit-form.ts';
import { Loaded } from '../../api/Loaded.tsx';
import { useUser } from '../../api/user.ts';
import { memberQuery } from '../../people/users/queries.ts';
import { useRemoveUser } from '../../people/users/RemoveUser.tsx';
import { SignInPanel } from '../../people/users/SignInPanel.tsx';
import { UsersCrumb } from '../../people/users/UsersCrumb.tsx';
import { MORE_PRIVILEGED, unexpected } from '../../people/users/wording.ts';
import { type Access, AccessFields } from '../../ranges/permissions/AccessFields.tsx';
import { ActionButton } from '../../ui/ActionButton.tsx';
import { Form } from '../../ui/Form.tsx';
import { ButtonLink } from '../../ui/links.tsx';
import { Locked } from '../../ui/Locked.tsx';
import { PageHeader } from '../../ui/PageHeader.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { StatusBadge } from '../../ui/StatusBadge.tsx';

/** Each range is a field of its own, so that a grant here and a revocation elsewhere both stand. */
const byRange = (access: Access) => ({
  ...access,
  ranges: Object.fromEntries(access.ranges.map((grant) => [grant.vpcId, grant])),
});

const listed = (access: ReturnType<typeof byRange>): Access => ({
  ...access,
  ranges: Object.values(access.ranges),
});

function EditUser({ user }: { user: UserDetails }) {
  const { Platform, Profile } = useUser();
  const navigate = useNavigate();
  const leave = () => navigate({ to: '/users' });
  const { userId, isManager, isCreator, ranges, canChange } = user;
  const form = useEditForm(updateUser, {
    always: ['userId'],
    stored: { name: user.name, access: byRange({ isManager, isCreator, ranges }) },
    toInput: ({ name, access }) => ({ userId, name, ...listed(access) }),
    failure: unexpected('updating this user'),
    success: `Saved ${user.email}`,
    onSuccess: leave,
  });
  const remove = useRemoveUser(user, leave);

  return (
    <>
      <PageHeader
        parents={<UsersCrumb />}
        title={user.name}
        description={user.email}
        badge={user.isPending && <StatusBadge tone="info">Invite Sent</StatusBadge>}
        actions={
          <ActionButton
            icon={IconTrash}
            disabledReason={canChange ? undefined : MORE_PRIVILEGED}
            onClick={remove}
          >
            Remove user
          </ActionButton>
        }
      />
      <Stack maw="var(--form-width)">
        <Panel title="Name and access">
          <Form
            form={form}
            submitLabel="Save"
            submitDisabled={!canChange}
            secondary={
              <ButtonLink to="/users" variant="default">
                Cancel
              </ButtonLink>
            }
          >
            <Locked reason={canChange ? undefined : MORE_PRIVILEGED}>
              <TextInput label="Name" disabled={Platform === 'parent'} {...form.getInputProps('name')} />
              <AccessFields
                value={listed(form.values.access)}
                onChange={(access) => form.setFieldValue('access', byRange(access))}
              />
            </Locked>
          </Form>
        </Panel>
        {Platform === 'own' && canChange && userId !== Profile.UserId && <SignInPanel user={user} />}
      </Stack>
    </>
  );
}

export function EditUserPage() {
  const { userId } = useParams({ from: '/_app/users/edit-user/$userId' });
  const query = useQuery(memberQuery(userId));
  return (
    <Loaded query={query} failure={unexpected('retrieving this user')}>
      {(user) => <EditUser key={user.userId} user={user} />}
    </Loaded>
  );
}

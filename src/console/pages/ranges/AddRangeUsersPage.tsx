import { Box } from '@mantine/core';
import { useNavigate } from '@tanstack/react-router';
import { rangePermission } from '../../../contract/access.ts';
import { NOBODY_CHOSEN } from '../../../contract/people/users/endpoints.ts';
import type { Person } from '../../../contract/people/users/entities.ts';
import { addPermissions, searchCandidates } from '../../../contract/people/users/permissions.ts';
import { counted } from '../../../contract/text.ts';
import { call } from '../../api/client.ts';
import { useApiForm } from '../../api/form.ts';
import { useUser } from '../../api/user.ts';
import { PeoplePicker } from '../../people/users/PeoplePicker.tsx';
import { useRange } from '../../ranges/lifecycle/queries.ts';
import { levelChoices } from '../../ranges/permissions/levels.tsx';
import { PermissionsHelp } from '../../ranges/permissions/PermissionsHelp.tsx';
import { ChoiceCards } from '../../ui/ChoiceCards.tsx';
import { Form } from '../../ui/Form.tsx';
import { ButtonLink } from '../../ui/links.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { toast } from '../../ui/toast.ts';

export function AddRangeUsersPage() {
  const { VpcId: vpcId, Name } = useRange();
  const { Platform } = useUser();
  const navigate = useNavigate();
  const back = { to: '/labs/$vpcId/permissions', params: { vpcId } } as const;
  const form = useApiForm(addPermissions, {
    initialValues: { people: [] as Person[], permission: rangePermission.enum.view },
    toInput: ({ people, permission }) => ({ vpcId, userIds: people.map(({ userId }) => userId), permission }),
    failure: 'An unexpected error occurred when adding users, please try again.',
    success: (_reply, { userIds }) => `Added ${counted(userIds.length, 'user')} to ${Name}`,
    onSuccess: () => navigate(back),
  });
  const { people } = form.values;
  const submit = () => (people.length > 0 ? form.submit() : toast.info(NOBODY_CHOSEN));

  return (
    <Box maw="var(--form-width)">
      <Panel title="Add Users" actions={<PermissionsHelp />}>
        <Form
          form={{ ...form, submit }}
          submitLabel={Platform === 'parent' ? 'Save' : 'Add Users'}
          secondary={
            <ButtonLink {...back} variant="default">
              Cancel
            </ButtonLink>
          }
        >
          <PeoplePicker
            scope={vpcId}
            search={(search) => call(searchCandidates, { vpcId, search })}
            value={people}
            onChange={(chosen) => form.setFieldValue('people', chosen)}
          />
          <ChoiceCards label="Permission" choices={levelChoices} {...form.getInputProps('permission')} />
        </Form>
      </Panel>
    </Box>
  );
}

import { useNavigate } from '@tanstack/react-router';
import { addUsers, NOBODY_CHOSEN, searchUsers } from '../../../contract/people/users/endpoints.ts';
import type { Person } from '../../../contract/people/users/entities.ts';
import { counted } from '../../../contract/text.ts';
import { call } from '../../api/client.ts';
import { useApiForm } from '../../api/form.ts';
import { PeoplePicker } from '../../people/users/PeoplePicker.tsx';
import { skippedMessage } from '../../people/users/wording.ts';
import { AccessFields, NO_ACCESS } from '../../ranges/permissions/AccessFields.tsx';
import { Form } from '../../ui/Form.tsx';
import { ButtonLink } from '../../ui/links.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { toast } from '../../ui/toast.ts';

/** Under a parent platform nobody is invited: people are picked from its directory. */
export function DirectoryForm() {
  const navigate = useNavigate();
  const form = useApiForm(addUsers, {
    initialValues: { people: [] as Person[], access: NO_ACCESS },
    toInput: ({ people, access }) => ({
      userIds: people.map(({ userId }) => userId),
      creator: access.isCreator,
      ranges: access.ranges,
    }),
    failure: 'An unexpected error occurred when adding users, please try again.',
    onSuccess({ skippedUsers }, { userIds }) {
      const added = userIds.length - skippedUsers.length;
      if (skippedUsers.length > 0) toast.info(skippedMessage('added', added, skippedUsers.length));
      else toast.success(`Added ${counted(added, 'user')}`);
      return navigate({ to: '/users' });
    },
  });
  const { people, access } = form.values;
  const submit = () => (people.length > 0 ? form.submit() : toast.info(NOBODY_CHOSEN));

  return (
    <Panel>
      <Form
        form={{ ...form, submit }}
        submitLabel="Add users"
        secondary={
          <ButtonLink to="/users" variant="default">
            Cancel
          </ButtonLink>
        }
      >
        <PeoplePicker
          scope="directory"
          search={(search) => call(searchUsers, { search })}
          value={people}
          onChange={(chosen) => form.setFieldValue('people', chosen)}
        />
        <AccessFields value={access} onChange={(changed) => form.setFieldValue('access', changed)} />
      </Form>
    </Panel>
  );
}

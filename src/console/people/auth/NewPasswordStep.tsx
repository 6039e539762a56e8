import { chooseFirstPassword } from '../../../contract/people/auth/sign-in.ts';
import { useApiForm } from '../../api/form.ts';
import { Form } from '../../ui/Form.tsx';
import type { StepProps } from './flow.ts';
import { mustMatch, NewPasswordFields } from './NewPasswordFields.tsx';
import { StepLayout } from './StepLayout.tsx';

export function NewPasswordStep({ flow }: StepProps) {
  const form = useApiForm(chooseFirstPassword, {
    initialValues: { password: '', repeated: '' },
    toInput: ({ password }) => ({ password }),
    validate: mustMatch,
    failure: 'Failed to set the password',
    onSuccess: (reply) => flow.follow(reply),
    onError: (error) => flow.startOver(error),
  });

  return (
    <StepLayout
      flow={flow}
      title="Choose a password"
      description="It replaces the temporary one that you were given."
    >
      <Form form={form} submitLabel="Set password" wide>
        {/* Tells a password manager whose password this is. */}
        <input hidden readOnly autoComplete="username" value={flow.email} />
        <NewPasswordFields form={form} />
      </Form>
    </StepLayout>
  );
}

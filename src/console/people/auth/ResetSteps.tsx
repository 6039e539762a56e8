import { TextInput } from '@mantine/core';
import { requestReset, resetPassword } from '../../../contract/people/auth/sign-in.ts';
import { useApiForm } from '../../api/form.ts';
import { Form } from '../../ui/Form.tsx';
import { CodeInput } from './CodeInput.tsx';
import type { StepProps } from './flow.ts';
import { mustMatch, NewPasswordFields } from './NewPasswordFields.tsx';
import { StepLayout, StepLink } from './StepLayout.tsx';

export function ResetRequestStep({ flow }: StepProps) {
  const form = useApiForm(requestReset, {
    initialValues: { email: flow.email },
    toInput: (values) => values,
    onValuesChange: ({ email }) => flow.setEmail(email),
    failure: 'Failed to send a reset code',
    onSuccess: (_reply, { email }) =>
      flow.go('resetcode', {
        tone: 'info',
        text: `If ${email.trim()} has an account, a code is on its way. If none arrives, ask a manager for one.`,
      }),
  });

  return (
    <StepLayout
      flow={flow}
      title="Reset your password"
      description="We will email you a code."
      links={
        <StepLink flow={flow} to="resetcode">
          I have a code
        </StepLink>
      }
    >
      <Form form={form} submitLabel="Send code" wide>
        <TextInput label="Email" type="email" autoComplete="username" {...form.getInputProps('email')} />
      </Form>
    </StepLayout>
  );
}

export function ResetCodeStep({ flow }: StepProps) {
  const { sendsMail } = flow.options;
  const form = useApiForm(resetPassword, {
    initialValues: { email: flow.email, code: '', password: '', repeated: '' },
    toInput: ({ email, code, password }) => ({ email, code, password }),
    validate: mustMatch,
    onValuesChange: ({ email }) => flow.setEmail(email),
    failure: 'Failed to reset the password',
    onSuccess: () =>
      flow.go(undefined, { tone: 'success', text: 'Your password is reset. Sign in with it.' }),
  });

  return (
    <StepLayout
      flow={flow}
      title="Set a new password"
      description={
        sendsMail
          ? 'The code in the email works once, for an hour.'
          : 'Ask a manager for a reset code. An operator can run “tiltyard recover” on the server instead.'
      }
      links={
        sendsMail && (
          <StepLink flow={flow} to="resetreq">
            Send another code
          </StepLink>
        )
      }
    >
      <Form form={form} submitLabel="Reset password" wide>
        <TextInput label="Email" type="email" autoComplete="username" {...form.getInputProps('email')} />
        <CodeInput label="Reset code" {...form.getInputProps('code')} />
        <NewPasswordFields form={form} />
      </Form>
    </StepLayout>
  );
}

import { Anchor, Checkbox, TextInput } from '@mantine/core';
import { signUp } from '../../../contract/people/auth/sign-in.ts';
import { useApiForm } from '../../api/form.ts';
import { Form } from '../../ui/Form.tsx';
import type { StepProps } from './flow.ts';
import { StepLayout } from './StepLayout.tsx';

const Policy = ({ href, children }: { href: string | undefined; children: string }) =>
  href ? (
    <Anchor inherit underline="always" href={href} target="_blank" rel="noreferrer">
      {children}
    </Anchor>
  ) : (
    children
  );

export function SignUpStep({ flow }: StepProps) {
  const { termsUrl, privacyUrl } = flow.options;
  const form = useApiForm(signUp, {
    initialValues: { name: '', email: flow.email, agreeToTerms: false },
    toInput: (values) => values,
    onValuesChange: ({ email }) => flow.setEmail(email),
    failure: 'Failed to sign up',
    onSuccess: () => flow.go(undefined, { tone: 'success', text: 'Invite email sent!' }),
  });

  const terms = (
    <>
      I agree to the <Policy href={termsUrl}>terms of service</Policy> and{' '}
      <Policy href={privacyUrl}>privacy policy</Policy>
    </>
  );

  return (
    <StepLayout flow={flow} title="Sign up" description="We will email you a temporary password.">
      <Form form={form} submitLabel="Create account" wide>
        <TextInput label="Name" autoComplete="name" {...form.getInputProps('name')} />
        <TextInput label="Email" type="email" autoComplete="username" {...form.getInputProps('email')} />
        <Checkbox label={terms} {...form.getInputProps('agreeToTerms', { type: 'checkbox' })} />
      </Form>
    </StepLayout>
  );
}

import { Button, Divider, PasswordInput, TextInput } from '@mantine/core';
import { signIn } from '../../../contract/people/auth/endpoints.ts';
import { ssoAddress } from '../../../contract/people/auth/sso.ts';
import { browserKey } from '../../api/browser-key.ts';
import { hasCode } from '../../api/client.ts';
import { useApiForm } from '../../api/form.ts';
import { Form } from '../../ui/Form.tsx';
import { Notice } from '../../ui/Notice.tsx';
import type { StepProps } from './flow.ts';
import { StepLayout, StepLink } from './StepLayout.tsx';

export function PasswordStep({ flow }: StepProps) {
  const { setupRequired, sendsMail, signUp, singleSignOn } = flow.options;
  const form = useApiForm(signIn, {
    initialValues: { email: flow.email, password: '' },
    toInput: (values) => values,
    onValuesChange: ({ email }) => flow.setEmail(email),
    failure: 'Failed to sign in',
    onSuccess: (reply) => flow.follow(reply),
    onError(error): boolean {
      if (!hasCode(error, 'wrong_credentials', 'rate_limited')) return false;
      form.setFieldError('password', error.message);
      return true;
    },
  });

  const links = (
    <>
      <StepLink flow={flow} to={sendsMail ? 'resetreq' : 'resetcode'}>
        Forgot your password?
      </StepLink>
      {signUp && (
        <StepLink flow={flow} to="signup">
          Sign up
        </StepLink>
      )}
    </>
  );

  return (
    <StepLayout flow={flow} title="Sign in" description="Your ranges are where you left them." links={links}>
      {setupRequired && (
        <Notice tone="info" title="There are no accounts yet">
          Open the link that the server printed when it started, and create the first one.
        </Notice>
      )}
      {singleSignOn && (
        <>
          <Button component="a" variant="default" href={ssoAddress(flow.returnTo, browserKey())}>
            Continue with {singleSignOn}
          </Button>
          <Divider label="or" />
        </>
      )}
      <Form form={form} submitLabel="Sign in" wide>
        <TextInput label="Email" type="email" autoComplete="username" {...form.getInputProps('email')} />
        <PasswordInput label="Password" autoComplete="current-password" {...form.getInputProps('password')} />
      </Form>
    </StepLayout>
  );
}

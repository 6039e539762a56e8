import { signInWithRecoveryCode, signInWithTotp } from '../../../contract/people/auth/sign-in.ts';
import { useApiForm } from '../../api/form.ts';
import { Form } from '../../ui/Form.tsx';
import { MonoInput } from '../../ui/MonoInput.tsx';
import { CodeInput } from './CodeInput.tsx';
import type { StepProps } from './flow.ts';
import { StepLayout, StepLink } from './StepLayout.tsx';

const useCodeForm = ({ flow }: StepProps, endpoint: typeof signInWithTotp) =>
  useApiForm(endpoint, {
    initialValues: { code: '' },
    toInput: (values) => values,
    failure: 'Failed to sign in',
    onSuccess: (reply) => flow.follow(reply),
    onError: (error) => flow.startOver(error),
  });

export function TotpStep({ flow }: StepProps) {
  const form = useCodeForm({ flow }, signInWithTotp);
  return (
    <StepLayout
      flow={flow}
      title="Enter your code"
      description="Open your authenticator app, and find the six digits for Tiltyard."
      links={
        <StepLink flow={flow} to="recoverycode">
          Use a recovery code
        </StepLink>
      }
    >
      <Form form={form} submitLabel="Verify" wide>
        <CodeInput label="Code" {...form.getInputProps('code')} />
      </Form>
    </StepLayout>
  );
}

export function RecoveryCodeStep({ flow }: StepProps) {
  const form = useCodeForm({ flow }, signInWithRecoveryCode);
  return (
    <StepLayout
      flow={flow}
      title="Use a recovery code"
      description="You saved these when you turned MFA on. If they are lost too, a manager can turn it off."
      links={
        <StepLink flow={flow} to="totp">
          Use the app
        </StepLink>
      }
    >
      <Form form={form} submitLabel="Verify" wide>
        <MonoInput label="Recovery code" {...form.getInputProps('code')} />
      </Form>
    </StepLayout>
  );
}

import { useNavigate } from '@tanstack/react-router';
import { AuthLayout } from '../../people/auth/AuthLayout.tsx';
import { useFormState } from '../../ui/form-state.ts';
import { Form } from '../../ui/Form.tsx';
import { MonoInput } from '../../ui/MonoInput.tsx';

/** Asks for a code, or for another after `refused`. */
export function JoinCodePage({ refused }: { refused?: { code: string; message: string } }) {
  const navigate = useNavigate();
  const form = useFormState({
    initialValues: { code: refused?.code ?? '' },
    initialErrors: { code: refused?.message },
    validate: ({ code }) => ({ code: code.trim() ? undefined : 'Enter the code' }),
  });
  function submit() {
    const code = form.values.code.trim();
    if (code === refused?.code) form.setFieldError('code', refused.message);
    else if (!form.validate().hasErrors) void navigate({ to: '/join/$code', params: { code } });
  }
  return (
    <AuthLayout
      title="Join an event"
      description="Enter the code that your instructor or your team gave you."
    >
      <Form form={{ ...form, submit, pending: false }} submitLabel="Continue" wide>
        <MonoInput label="Code" placeholder="XXXX-XXXX-XXXX" maxLength={64} {...form.getInputProps('code')} />
      </Form>
    </AuthLayout>
  );
}

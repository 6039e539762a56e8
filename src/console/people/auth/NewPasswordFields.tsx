import { PasswordInput, type PasswordInputProps } from '@mantine/core';
import { repeatedPasswordProblem } from '../../../contract/people/auth/passwords.ts';

/** The `validate` of a form that has these fields. */
export const mustMatch = ({ password, repeated }: { password: string; repeated: string }) => ({
  repeated: repeatedPasswordProblem(password, repeated),
});

interface Props {
  form: { getInputProps: (field: 'password' | 'repeated') => PasswordInputProps };
  label?: string;
}

export function NewPasswordFields({ form, label = 'New password' }: Props) {
  return (
    <>
      <PasswordInput
        label={label}
        description="8 or more characters, with upper and lower case, a number and a symbol."
        autoComplete="new-password"
        {...form.getInputProps('password')}
      />
      <PasswordInput
        label="Repeat password"
        autoComplete="new-password"
        {...form.getInputProps('repeated')}
      />
    </>
  );
}

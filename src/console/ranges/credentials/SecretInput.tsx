import { Button, PasswordInput, Textarea, TextInput } from '@mantine/core';
import type { GetInputPropsReturnType } from '@mantine/form';
import { useState } from 'react';

interface Props extends GetInputPropsReturnType {
  label: string;
  description?: string;
  multiline?: boolean;
}

/** A secret is never sent back, so a stored one can be replaced or removed but not shown. */
export function SecretInput({ multiline, ...input }: Props) {
  const [opened, setOpened] = useState(false);
  const { label, description, value, onChange } = input;

  if (value !== undefined) {
    const shared = { ...input, autoFocus: opened, spellCheck: false };
    return multiline ? (
      <Textarea
        {...shared}
        rows={3}
        styles={{ input: { fontFamily: 'var(--mantine-font-family-monospace)' } }}
      />
    ) : (
      <PasswordInput {...shared} autoComplete="new-password" />
    );
  }

  function open() {
    setOpened(true);
    onChange('');
  }
  const change = (
    <Button variant="default" size="compact-xs" aria-label={`Change ${label}`} onClick={open}>
      Change
    </Button>
  );
  return (
    <TextInput
      label={label}
      description={description}
      value="Stored"
      readOnly
      variant="filled"
      rightSection={change}
      rightSectionWidth={72}
    />
  );
}

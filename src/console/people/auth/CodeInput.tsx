import type { TextInputProps } from '@mantine/core';
import { MonoInput } from '../../ui/MonoInput.tsx';

/** For digits from an app or a mail. Phones offer to fill it in. */
export const CodeInput = (props: TextInputProps) => (
  <MonoInput inputMode="numeric" autoComplete="one-time-code" {...props} />
);

import { TextInput, type TextInputProps } from '@mantine/core';
import { useState } from 'react';

/** What a number field holds: the number, or else the text as it was typed. */
export type Typed = number | string;

/** For an input. Text that is not a plain number, blank included, becomes NaN, which every schema refuses. */
export const numberIn = (typed: Typed) =>
  /^[+-]?(\d+\.?\d*|\.\d+)$/.test(String(typed).trim()) ? Number(typed) : Number.NaN;

/** For a field that may be left blank. */
export const numberOrBlank = (typed: Typed) => (String(typed).trim() === '' ? undefined : numberIn(typed));

interface Props extends Omit<TextInputProps, 'value' | 'onChange'> {
  value?: Typed;
  onChange: (value: Typed) => void;
}

/** Unlike Mantine's, it drops no key and clamps nothing: `2.5` never becomes 25, nor `1,000` 1. The form's check refuses them. */
export function NumberField({ value, onChange, ...props }: Props) {
  const [text, setText] = useState('');
  return (
    <TextInput
      autoComplete="off"
      {...props}
      value={numberIn(text) === value ? text : value}
      onChange={({ currentTarget: { value: typed } }) => {
        setText(typed);
        onChange(Number.isNaN(numberIn(typed)) ? typed : numberIn(typed));
      }}
    />
  );
}

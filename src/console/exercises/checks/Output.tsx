import { Code } from '@mantine/core';

/** What a team's system printed or served. It can be scrolled from the keyboard. */
export const Output = ({ text }: { text: string }) =>
  text.trim() !== '' && (
    <Code block tabIndex={0} mah={240} style={{ whiteSpace: 'pre-wrap', overflowWrap: 'anywhere' }}>
      {text.trimEnd()}
    </Code>
  );

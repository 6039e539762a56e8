import { Stack, Text } from '@mantine/core';
import { type Tone, toneColor } from '../../ui/tone.ts';

interface Consequence {
  label: string;
  tone: Tone;
  names: string[];
}

/** What a sweeping change does to which systems, for its confirmation. A line without names is left out. */
export const Consequences = ({ lines }: { lines: Consequence[] }) => (
  <Stack component="dl" gap={6} my="sm">
    {lines
      .filter(({ names }) => names.length > 0)
      .map(({ label, tone, names }) => (
        <div key={label}>
          <Text component="dt" fz="xs" fw={600} style={{ color: toneColor(tone) }}>
            {label}
          </Text>
          <Text component="dd" m={0}>
            {names.join(', ')}
          </Text>
        </div>
      ))}
  </Stack>
);

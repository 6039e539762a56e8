import { Center, VisuallyHidden } from '@mantine/core';
import { IconCircleCheckFilled, IconCircleDashed } from '@tabler/icons-react';
import { toneColor } from '../../ui/tone.ts';

/** `title` says when it was solved. */
export const Tick = ({ solved, title }: { solved: boolean; title?: string }) => (
  <Center
    w={18}
    pos="relative"
    title={title}
    c={solved ? toneColor('success') : 'var(--mantine-color-placeholder)'}
  >
    {solved ? (
      <IconCircleCheckFilled size={18} aria-hidden />
    ) : (
      <IconCircleDashed size={18} opacity={0.6} aria-hidden />
    )}
    <VisuallyHidden>{solved ? 'Solved' : 'Not solved'}</VisuallyHidden>
  </Center>
);

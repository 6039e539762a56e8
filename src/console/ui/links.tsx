import { Anchor, type AnchorProps, Button, type ButtonProps } from '@mantine/core';
import { IconArrowLeft } from '@tabler/icons-react';
import { createLink } from '@tanstack/react-router';
import type { ComponentProps } from 'react';

type Native<Props> = Props & Omit<ComponentProps<'a'>, keyof Props>;

/** Links whose `to` and `params` are checked against the routes. */
export const TextLink = createLink((props: Native<AnchorProps>) => <Anchor {...props} />);

export const ButtonLink = createLink((props: Native<ButtonProps>) => <Button component="a" {...props} />);

/** The arrow before a title, which leads to its list. Name that list in `aria-label`. */
export const BackLink = createLink((props: Native<ButtonProps>) => (
  <Button component="a" variant="default" size="xs" px={6} flex="none" {...props}>
    <IconArrowLeft size={15} />
  </Button>
));

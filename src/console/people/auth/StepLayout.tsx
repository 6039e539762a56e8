import { Anchor, Group, Stack } from '@mantine/core';
import type { ComponentProps, ReactNode } from 'react';
import { Notice } from '../../ui/Notice.tsx';
import { AuthLayout } from './AuthLayout.tsx';
import type { StepProps } from './flow.ts';
import type { Step } from './steps.ts';

export const StepLink = ({ flow, to, children }: StepProps & { to?: Step; children: string }) => (
  <Anchor component="button" type="button" onClick={() => flow.go(to)}>
    {children}
  </Anchor>
);

type Props = StepProps & ComponentProps<typeof AuthLayout> & { links?: ReactNode };

/** One step of the sign-in page: what the last step had to say, the form, and the ways out. */
export function StepLayout({ flow, links, children, ...layout }: Props) {
  return (
    <AuthLayout {...layout}>
      <Stack>
        {flow.message && <Notice tone={flow.message.tone}>{flow.message.text}</Notice>}
        {children}
        <Group justify="space-between" gap="xs">
          {flow.step && <StepLink flow={flow}>Back to sign in</StepLink>}
          {links}
        </Group>
      </Stack>
    </AuthLayout>
  );
}

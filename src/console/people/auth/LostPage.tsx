import { Button, Stack } from '@mantine/core';
import { ssoAddress } from '../../../contract/people/auth/sso.ts';
import { browserKey } from '../../api/browser-key.ts';
import { AuthLayout } from './AuthLayout.tsx';
import type { StepProps } from './flow.ts';

/** Under a parent platform there is no sign-in form. Whoever it did not let in sees this. */
export function LostPage({ flow }: StepProps) {
  const { PlatformName, immersivePlatformUrl } = flow.options;
  return (
    <AuthLayout eyebrow="404" title="Oops, you look lost" description={flow.message?.text}>
      <Stack gap="xs">
        <Button component="a" href={immersivePlatformUrl}>
          Back to {PlatformName}
        </Button>
        <Button component="a" variant="default" href={ssoAddress(flow.returnTo, browserKey())}>
          Try again
        </Button>
      </Stack>
    </AuthLayout>
  );
}

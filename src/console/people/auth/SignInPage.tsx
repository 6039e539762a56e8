import { useSignInFlow } from './flow.ts';
import { LostPage } from './LostPage.tsx';
import { NewPasswordStep } from './NewPasswordStep.tsx';
import { PasswordStep } from './PasswordStep.tsx';
import { ResetCodeStep, ResetRequestStep } from './ResetSteps.tsx';
import { RecoveryCodeStep, TotpStep } from './SecondFactorSteps.tsx';
import { SignUpStep } from './SignUpStep.tsx';

const screens = {
  initial: PasswordStep,
  signup: SignUpStep,
  newpass: NewPasswordStep,
  resetreq: ResetRequestStep,
  resetcode: ResetCodeStep,
  totp: TotpStep,
  recoverycode: RecoveryCodeStep,
};

export function SignInPage() {
  const flow = useSignInFlow();
  const Screen = flow.options.Platform === 'parent' ? LostPage : screens[flow.step ?? 'initial'];
  return <Screen flow={flow} />;
}

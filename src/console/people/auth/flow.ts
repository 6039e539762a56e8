import { useSuspenseQuery } from '@tanstack/react-query';
import { useNavigate, useSearch } from '@tanstack/react-router';
import { useState } from 'react';
import { returnAddress } from '../../../contract/people/auth/return-to.ts';
import { ssoFailures } from '../../../contract/people/auth/sso.ts';
import { hasCode } from '../../api/client.ts';
import { signInOptionsQuery } from '../../api/user.ts';
import type { Tone } from '../../ui/tone.ts';
import type { Step } from './steps.ts';

interface Message {
  tone: Tone;
  text: string;
}

/** The sign-in page's state. The step is in the URL, so that Back, a reload and a link in a mail all work. */
export function useSignInFlow() {
  const { step, returnTo, failure } = useSearch({ from: '/signin' });
  const options = useSuspenseQuery(signInOptionsQuery).data;
  const navigate = useNavigate();
  const [email, setEmail] = useState('');
  const [told, setTold] = useState<Message & { at: Step | undefined }>();

  /** Without a step, to the first one. */
  function go(next?: Step, message?: Message) {
    setTold(message && { ...message, at: next });
    return navigate({ to: '/signin', search: { step: next, returnTo } });
  }

  const ssoMessage: Message | undefined = failure && { tone: 'critical', text: ssoFailures[failure] };

  return {
    step,
    returnTo,
    options,
    /** Carried from step to step, so that it is typed once. */
    email,
    setEmail,
    message: told && told.at === step ? told : ssoMessage,
    go,

    follow({ outcome }: { outcome: 'authenticated' | 'totpRequired' | 'newPasswordRequired' }) {
      if (outcome !== 'authenticated') return go(outcome === 'totpRequired' ? 'totp' : 'newpass');
      return location.replace(returnAddress(returnTo, location.origin));
    },

    /** A form's `onError`: a sign-in that cannot go on returns to the first step, with the reason. */
    startOver(error: Error) {
      if (!hasCode(error, 'sign_in_expired', 'rate_limited')) return false;
      void go(undefined, { tone: 'critical', text: error.message });
      return true;
    },
  };
}

export interface StepProps {
  flow: ReturnType<typeof useSignInFlow>;
}

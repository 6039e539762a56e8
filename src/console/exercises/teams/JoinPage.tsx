import { PasswordInput, Text, TextInput } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { Navigate, useParams } from '@tanstack/react-router';
import type { OutputOf } from '../../../contract/endpoint.ts';
import { joinEvent, type previewJoin } from '../../../contract/exercises/events/joining.ts';
import { messageOf } from '../../api/failures.ts';
import { useApiForm } from '../../api/form.ts';
import { AuthLayout } from '../../people/auth/AuthLayout.tsx';
import { Form } from '../../ui/Form.tsx';
import { ButtonLink, TextLink } from '../../ui/links.tsx';
import { LoadingState } from '../../ui/LoadingState.tsx';
import { MonoInput } from '../../ui/MonoInput.tsx';
import { JoinCodePage } from './JoinCodePage.tsx';
import { joinPreviewQuery } from './queries.ts';

type Preview = OutputOf<typeof previewJoin>;

function JoinForm({
  code,
  preview: { SignedInAs, TeamSizeLimit, TeamName },
}: {
  code: string;
  preview: Preview;
}) {
  const form = useApiForm(joinEvent, {
    initialValues: { teamName: '', teamCode: '', account: { name: '', email: '', password: '' } },
    toInput: ({ teamName, teamCode, account }) => ({
      code,
      teamName: teamName.trim() || undefined,
      teamCode: teamCode.trim() || undefined,
      account: SignedInAs ? undefined : account,
    }),
    failure: 'Failed to join the event',
    // Loaded afresh, since there may be a new user.
    onSuccess: ({ EventId }) => location.replace(`/events/p/${EventId}`),
  });
  return (
    <Form form={form} submitLabel="Join event" wide>
      {!SignedInAs && (
        <>
          <TextInput label="Name" autoComplete="name" {...form.getInputProps('account.name')} />
          <TextInput
            label="Email"
            type="email"
            autoComplete="username"
            {...form.getInputProps('account.email')}
          />
          <PasswordInput
            label="Password"
            description="8 or more characters, with upper and lower case, a number and a symbol."
            autoComplete="new-password"
            {...form.getInputProps('account.password')}
          />
        </>
      )}
      {TeamName ? (
        <TextInput label="Team" readOnly value={TeamName} error={form.errors.teamCode} />
      ) : (
        TeamSizeLimit > 1 && (
          <>
            <TextInput
              label="New team"
              description={`Name it to start a team of up to ${TeamSizeLimit} people. Leave both fields empty to play alone.`}
              {...form.getInputProps('teamName')}
            />
            <MonoInput
              label="Team code"
              description="To join a team that exists, ask one of its members for this."
              placeholder="XXXX-XXXX-XXXX"
              {...form.getInputProps('teamCode')}
            />
          </>
        )
      )}
    </Form>
  );
}

export function JoinPage() {
  const { code } = useParams({ from: '/join/$code' });
  const { data: preview, error } = useQuery(joinPreviewQuery(code));
  if (!preview && error)
    return (
      <JoinCodePage key={code} refused={{ code, message: messageOf(error, 'Failed to check the code') }} />
    );
  if (!preview) return <LoadingState />;
  const { EventName, Description, JoinedEventId, SignedInAs, CanCreateAccount } = preview;
  if (JoinedEventId) return <Navigate to="/events/p/$eventId" params={{ eventId: JoinedEventId }} replace />;

  const signIn = { to: '/signin', search: { returnTo: `/join/${code}` } } as const;
  return (
    <AuthLayout title={`Join ${EventName}`} description={Description}>
      {SignedInAs || CanCreateAccount ? (
        <>
          <JoinForm code={code} preview={preview} />
          <Text c="dimmed" mt="md" ta="center">
            {SignedInAs ? (
              `You are signed in as ${SignedInAs}.`
            ) : (
              <TextLink {...signIn}>I already have an account</TextLink>
            )}
          </Text>
        </>
      ) : (
        <ButtonLink {...signIn}>Sign in to join</ButtonLink>
      )}
    </AuthLayout>
  );
}

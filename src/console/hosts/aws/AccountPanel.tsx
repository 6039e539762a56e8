import { Anchor, MultiSelect, Stack, Text } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { setAwsRegions } from '../../../contract/hosts/aws/endpoints.ts';
import type { AwsAccount } from '../../../contract/hosts/aws/entities.ts';
import { useEditForm } from '../../api/edit-form.ts';
import { Loaded } from '../../api/Loaded.tsx';
import { Copyable } from '../../ui/Copyable.tsx';
import { Fact, Facts } from '../../ui/Facts.tsx';
import { Form } from '../../ui/Form.tsx';
import { ButtonLink, TextLink } from '../../ui/links.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { ForgetButton } from './ForgetButton.tsx';
import { awsQuery } from './queries.ts';
import { REGION_CHOICES } from './regions.ts';
import { TemplateButton } from './TemplateButton.tsx';

export function RegionsForm({ account: { Regions } }: { account: AwsAccount }) {
  const form = useEditForm(setAwsRegions, {
    always: ['Regions'],
    stored: { Regions },
    toInput: (values) => values,
    failure: 'Failed to save changes',
    success: 'Saved the regions',
  });
  return (
    <Form form={form} submitLabel="Save regions" submitDisabled={!form.isUnsaved()}>
      <MultiSelect
        label="Regions"
        description="The launch screens offer these. Each has quotas of its own."
        searchable
        data={REGION_CHOICES}
        {...form.getInputProps('Regions')}
      />
    </Form>
  );
}

export function AccountPanel({ account, children }: { account: AwsAccount; children: ReactNode }) {
  const { AccountId, RoleArn, StackUrl, Holdings } = account;
  return (
    <Panel
      title="AWS Account"
      actions={
        <>
          {RoleArn && <TemplateButton />}
          <ForgetButton account={account} />
        </>
      }
    >
      <Stack>
        <Facts>
          <Fact label="AccountId">
            <Copyable>{AccountId}</Copyable>
          </Fact>
          <Fact label="Access">
            {RoleArn ? <Copyable>{RoleArn}</Copyable> : "This server's own credentials"}
          </Fact>
          {StackUrl && (
            <Fact label="Stack">
              <Anchor href={StackUrl} target="_blank" rel="noreferrer" underline="always">
                Open in CloudFormation
              </Anchor>
            </Fact>
          )}
          <Fact label="Ranges">{Holdings.Ranges}</Fact>
        </Facts>
        {children}
      </Stack>
    </Panel>
  );
}

const notConnected = (
  <Panel
    title="AWS Account"
    actions={
      <ButtonLink to="/aws" variant="default">
        Connect AWS
      </ButtonLink>
    }
  >
    <Text c="dimmed">None is connected.</Text>
  </Panel>
);

export const AwsSettingsPanel = () => (
  <Loaded query={useQuery(awsQuery)} failure="Failed to load the AWS account">
    {({ Account }) =>
      Account ? (
        <AccountPanel account={Account}>
          <TextLink to="/aws" underline="always">
            Regions and leftovers
          </TextLink>
        </AccountPanel>
      ) : (
        notConnected
      )
    }
  </Loaded>
);

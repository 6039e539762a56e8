import { Checkbox, SimpleGrid, Stack, Text } from '@mantine/core';
import { IconUsers } from '@tabler/icons-react';
import { useSuspenseQuery } from '@tanstack/react-query';
import { useParams } from '@tanstack/react-router';
import type { OutputOf } from '../../../contract/endpoint.ts';
import {
  type getOrganisation,
  inviteManager,
  updateOrganisation,
} from '../../../contract/installation/operator/endpoints.ts';
import { useEditForm } from '../../api/edit-form.ts';
import { useApiForm } from '../../api/form.ts';
import { useUser } from '../../api/user.ts';
import { showInvite } from '../../people/users/show-invite.tsx';
import { TableSection } from '../../people/users/TableSection.tsx';
import { type Column, DataTable } from '../../ui/DataTable.tsx';
import { EmptyState } from '../../ui/EmptyState.tsx';
import { Form } from '../../ui/Form.tsx';
import { NumberField, numberIn, numberOrBlank, type Typed } from '../../ui/NumberField.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { StatusBadge } from '../../ui/StatusBadge.tsx';
import { AddByEmail } from './AddByEmail.tsx';
import { OrganisationFields } from './OrganisationFields.tsx';
import { organisationQuery } from './queries.ts';

type Details = OutputOf<typeof getOrganisation>;

const shown = (limit: number | null): Typed => limit ?? '';
const entered = (typed: Typed) => numberOrBlank(typed) ?? null;

const inUse = (amount: number) => `${Number(amount.toFixed(1))} in use`;

function Settings({ organisation }: { organisation: Details }) {
  const { OrganisationId, Name, product, Hosts, ansiblePlaybooks, suggestedLabs, Usage } = organisation;
  const form = useEditForm(updateOrganisation, {
    always: ['OrganisationId'],
    stored: {
      Name,
      product,
      Hosts,
      VmOnly: organisation.VmOnly,
      ansiblePlaybooks,
      suggestedLabs,
      RAM: shown(organisation.RAM),
      vCPU: shown(organisation.vCPU),
      Storage: shown(organisation.Storage),
      CertLimit: shown(organisation.CertLimit),
    },
    toInput: (values) => ({
      ...values,
      OrganisationId,
      RAM: entered(values.RAM),
      vCPU: entered(values.vCPU),
      Storage: entered(values.Storage),
      CertLimit: numberIn(values.CertLimit),
    }),
    failure: 'Failed to save changes',
    success: (_reply, input) => `Saved ${input.Name}`,
  });
  const limit = { placeholder: 'No limit' };

  return (
    <Panel title={Name}>
      <Form form={form} submitLabel="Save">
        <OrganisationFields inputProps={form.getInputProps} />
        <Checkbox
          label="Virtual machines only"
          description="It cannot add or start containers. Playbooks run in one, so turn them off too."
          {...form.getInputProps('VmOnly', { type: 'checkbox' })}
        />
        <Checkbox
          label="Ansible playbooks"
          description="Its editors can run playbooks on their systems."
          {...form.getInputProps('ansiblePlaybooks', { type: 'checkbox' })}
        />
        <Checkbox
          label="Suggested labs"
          description="Its scenarios can point to labs of the parent platform."
          {...form.getInputProps('suggestedLabs', { type: 'checkbox' })}
        />
        <SimpleGrid cols={{ base: 2, md: 4 }}>
          <NumberField
            {...limit}
            label="RAM (GB)"
            description={inUse(Usage.RAM)}
            {...form.getInputProps('RAM')}
          />
          <NumberField
            {...limit}
            label="vCPU"
            description={inUse(Usage.vCPU)}
            {...form.getInputProps('vCPU')}
          />
          <NumberField
            {...limit}
            label="Storage (GB)"
            description={inUse(Usage.Storage)}
            {...form.getInputProps('Storage')}
          />
          <NumberField
            {...limit}
            label="VPN configs"
            description="For a user in a range"
            placeholder=""
            {...form.getInputProps('CertLimit')}
          />
        </SimpleGrid>
      </Form>
    </Panel>
  );
}

const managerColumns: Column<Details['Managers'][number]>[] = [
  { header: 'Name', width: '32%', cell: ({ name }) => <Text fw={500}>{name}</Text> },
  { header: 'Email', cell: ({ email }) => email },
  {
    header: 'Invitation',
    kind: 'actions',
    cell: ({ isPending }) => isPending && <StatusBadge tone="info">Invite Sent</StatusBadge>,
  },
];

function Managers({ organisation: { OrganisationId, Managers: managers } }: { organisation: Details }) {
  const { Platform } = useUser();
  const form = useApiForm(inviteManager, {
    initialValues: { email: '' },
    toInput: ({ email }) => ({ OrganisationId, email }),
    failure: 'Failed to invite the manager',
    onSuccess(invite): void {
      form.setFieldValue('email', '');
      showInvite(invite);
    },
  });
  const invite = <AddByEmail form={form} label="A new or pending manager's email" submitLabel="Invite" />;
  return (
    <TableSection title="Managers" actions={Platform === 'own' && invite}>
      <DataTable
        label="Managers"
        columns={managerColumns}
        rows={managers}
        rowKey={({ userId }) => userId}
        empty={<EmptyState icon={IconUsers} title="This organisation has no manager" />}
      />
    </TableSection>
  );
}

export function OrganisationPage() {
  const { id } = useParams({ from: '/_app/operator/organisations/$id' });
  const organisation = useSuspenseQuery(organisationQuery(id)).data;
  return (
    <Stack key={id} gap="xl" maw="var(--form-width)">
      <Settings organisation={organisation} />
      <Managers organisation={organisation} />
    </Stack>
  );
}

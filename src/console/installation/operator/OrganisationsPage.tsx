import { Button, Group, Stack, Text, TextInput } from '@mantine/core';
import { IconBuilding, IconPlus } from '@tabler/icons-react';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { createOrganisation, type Organisation } from '../../../contract/installation/operator/endpoints.ts';
import { product } from '../../../contract/people/auth/endpoints.ts';
import { useApiForm } from '../../api/form.ts';
import { Loaded } from '../../api/Loaded.tsx';
import { useUser } from '../../api/user.ts';
import { HostName } from '../../hosts/hosting/HostName.tsx';
import { productNames } from '../../people/account/products.ts';
import { showInvite } from '../../people/users/show-invite.tsx';
import { type Column, DataTable } from '../../ui/DataTable.tsx';
import { openDialog } from '../../ui/dialog.tsx';
import { EmptyState } from '../../ui/EmptyState.tsx';
import { Form } from '../../ui/Form.tsx';
import { TextLink } from '../../ui/links.tsx';
import { useList } from '../../ui/list.ts';
import { SearchBox } from '../../ui/SearchBox.tsx';
import { OrganisationFields } from './OrganisationFields.tsx';
import { organisationsQuery } from './queries.ts';

function NewOrganisation({ close }: { close: () => void }) {
  const form = useApiForm(createOrganisation, {
    initialValues: { Name: '', product: product.enum.pro, Hosts: [] as string[], email: '' },
    toInput: (values) => values,
    failure: 'Failed to create the organisation',
    onSuccess({ invite }) {
      close();
      showInvite(invite);
    },
  });
  return (
    <Form form={form} submitLabel="Create and invite" onCancel={close}>
      <OrganisationFields inputProps={form.getInputProps} />
      <TextInput label="Email of its first manager" type="email" {...form.getInputProps('email')} />
    </Form>
  );
}

function limitsInWords({ RAM, vCPU, Storage }: Organisation) {
  const limits = [
    RAM !== null && `${RAM} GB RAM`,
    vCPU !== null && `${vCPU} vCPU`,
    Storage !== null && `${Storage} GB stored`,
  ].filter(Boolean);
  return limits.length > 0 ? limits.join(', ') : <Text c="dimmed">None</Text>;
}

const columns: Column<Organisation>[] = [
  {
    header: 'Name',
    cell: ({ OrganisationId: id, Name }) => (
      <TextLink to="/operator/organisations/$id" params={{ id }} fw={500}>
        {Name}
      </TextLink>
    ),
  },
  { header: 'Product', cell: (organisation) => productNames[organisation.product] },
  {
    header: 'Hosts',
    cell: ({ Hosts }) =>
      Hosts.length > 0 ? (
        Hosts.map((id) => (
          <div key={id}>
            <HostName id={id} />
          </div>
        ))
      ) : (
        <Text c="dimmed">None</Text>
      ),
  },
  { header: 'Limits', cell: limitsInWords },
  { header: 'Users', kind: 'number', cell: ({ UserCount }) => UserCount.toLocaleString() },
  { header: 'Ranges', kind: 'number', cell: ({ RangeCount }) => RangeCount.toLocaleString() },
];

const askForOrganisation = () =>
  openDialog({ title: 'New organisation', content: (close) => <NewOrganisation close={close} /> });

export function OrganisationsPage() {
  const { Platform } = useUser();
  const list = useList();
  const query = useQuery({ ...organisationsQuery(list.params), placeholderData: keepPreviousData });
  return (
    <Stack gap="sm">
      <Group justify="space-between">
        <SearchBox list={list} label="Name, or a member's email" />
        {Platform === 'own' && (
          <Button leftSection={<IconPlus size={15} />} onClick={askForOrganisation}>
            New organisation
          </Button>
        )}
      </Group>
      <Loaded query={query} failure="Failed to load organisations">
        {({ Organisations, pagination }) => (
          <DataTable
            label="Organisations"
            columns={columns}
            rows={Organisations}
            rowKey={(row) => row.OrganisationId}
            paging={{ list, total: pagination.total }}
            empty={<EmptyState icon={IconBuilding} title="There are no organisations" />}
          />
        )}
      </Loaded>
    </Stack>
  );
}

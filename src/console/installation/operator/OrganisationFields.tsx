import { Checkbox, NativeSelect, Stack, TextInput } from '@mantine/core';
import type { GetInputProps } from '@mantine/form';
import type { ComponentProps } from 'react';
import { useSharedHosts } from '../../hosts/hosting/queries.ts';
import { productChoices } from '../../people/account/products.ts';

type Fields = Record<'Name' | 'product' | 'Hosts', unknown>;

function HostGrants(input: Omit<ComponentProps<typeof Checkbox.Group>, 'children'>) {
  return (
    <Checkbox.Group {...input} aria-label="Hosts">
      <Stack>
        {useSharedHosts().map(({ Id, Name }) => (
          <Checkbox
            key={Id}
            value={Id}
            label={`May use ${Name.replace(/^This /, 'this ')}`}
            description="Its users get root inside their systems, and containers share this machine's kernel."
          />
        ))}
      </Stack>
    </Checkbox.Group>
  );
}

/** What is asked both of a new organisation and of one that exists. */
export const OrganisationFields = ({ inputProps }: { inputProps: GetInputProps<Fields> }) => (
  <>
    <TextInput data-autofocus label="Name" {...inputProps('Name')} />
    <NativeSelect
      label="Product"
      description="Community is for one person: it has no user management and no range permissions."
      data={productChoices}
      {...inputProps('product')}
    />
    <HostGrants {...inputProps('Hosts')} />
  </>
);

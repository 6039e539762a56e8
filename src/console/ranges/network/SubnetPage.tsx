import { SimpleGrid, TextInput } from '@mantine/core';
import { Navigate, useNavigate, useParams } from '@tanstack/react-router';
import { useState } from 'react';
import type { Range, Subnet } from '../../../contract/ranges/lifecycle/entities.ts';
import { saveSubnet } from '../../../contract/ranges/network/endpoints.ts';
import { suggestSubnet } from '../../../contract/ranges/network/layout.ts';
import { legacyNetworkProblem } from '../../../contract/ranges/network/restrictions.ts';
import { defaultInbound, defaultOutbound } from '../../../contract/ranges/network/rules.ts';
import { subnetCidrProblem } from '../../../contract/ranges/network/validation.ts';
import { useEditForm } from '../../api/edit-form.ts';
import { Form } from '../../ui/Form.tsx';
import { ButtonLink } from '../../ui/links.tsx';
import { Locked } from '../../ui/Locked.tsx';
import { MonoInput } from '../../ui/MonoInput.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { useRange } from '../lifecycle/queries.ts';
import { RuleEditor } from './RuleEditor.tsx';
import { portProblems, subnetOf, valuesOf } from './subnet-values.ts';

const listOf = ({ VpcId }: Range) =>
  ({ to: '/labs/$vpcId/settings/subnets', params: { vpcId: VpcId } }) as const;

const cidrsOf = (range: Range) => range.Subnets.map(({ CidrBlock }) => CidrBlock);

const newSubnet = (range: Range) => ({
  Name: '',
  Description: '',
  CidrBlock: suggestSubnet(range.VpcCidr, cidrsOf(range)) ?? '',
  Inbound: defaultInbound(range.VpcCidr, false),
  Outbound: defaultOutbound(range.VpcCidr),
});

function SubnetForm({ range, subnet }: { range: Range; subnet?: Subnet }) {
  const navigate = useNavigate();
  const [blank] = useState(() => newSubnet(range));
  const form = useEditForm(saveSubnet, {
    always: ['VpcId', 'SubnetId', 'Subnet'],
    stored: valuesOf(subnet ?? blank),
    toInput: (values) => ({
      VpcId: range.VpcId,
      SubnetId: subnet?.Id,
      Subnet: { ...subnetOf(values), Version: subnet?.Version },
    }),
    validate: (values) => ({
      'Subnet.CidrBlock': subnet
        ? undefined
        : subnetCidrProblem(values.Subnet.CidrBlock.trim(), range.VpcCidr, cidrsOf(range)),
      ...portProblems(values, 'Inbound'),
      ...portProblems(values, 'Outbound'),
    }),
    failure: subnet ? 'Failed to save changes' : 'Failed to create subnet',
    success: (_reply, input) => `Saved ${input.Subnet?.Name}`,
    onSuccess: () => navigate(listOf(range)),
  });

  const cancel = (
    <ButtonLink {...listOf(range)} activeOptions={{ exact: true }} variant="default">
      Cancel
    </ButtonLink>
  );
  return (
    <Locked reason={legacyNetworkProblem(range.Legacy)}>
      <Form form={form} submitLabel={subnet ? 'Save' : 'Create Subnet'} secondary={cancel}>
        <Panel title={subnet?.Name ?? 'New subnet'}>
          <SimpleGrid cols={{ sm: 3 }}>
            <TextInput label="Name" {...form.getInputProps('Subnet.Name')} />
            <MonoInput
              label="CIDR"
              description={subnet ? 'It cannot be changed.' : `From /16 to /28, inside ${range.VpcCidr}.`}
              {...(subnet && { readOnly: true, variant: 'filled' })}
              {...form.getInputProps('Subnet.CidrBlock')}
            />
            <TextInput label="Description" {...form.getInputProps('Subnet.Description')} />
          </SimpleGrid>
        </Panel>
        <RuleEditor range={range} form={form} direction="Inbound" />
        <RuleEditor range={range} form={form} direction="Outbound" />
      </Form>
    </Locked>
  );
}

export const NewSubnetPage = () => <SubnetForm range={useRange()} />;

export function SubnetPage() {
  const range = useRange();
  const { subnetId } = useParams({ from: '/_app/labs/$vpcId/settings/subnets/$subnetId' });
  const subnet = range.Subnets.find(({ Id }) => Id === subnetId);
  if (!subnet) return <Navigate {...listOf(range)} replace />;
  return <SubnetForm key={subnet.Id} range={range} subnet={subnet} />;
}

import type { GetInputPropsReturnType } from '@mantine/form';
import type { Subnet } from '../../../contract/ranges/lifecycle/entities.ts';
import { ChoiceCards } from '../../ui/ChoiceCards.tsx';
import { MonoInput } from '../../ui/MonoInput.tsx';

interface Props {
  subnets: Subnet[];
  form: { getInputProps: (field: 'SubnetId' | 'IpAddress') => GetInputPropsReturnType };
}

/** Where a network interface goes. */
export const AddressFields = ({ subnets, form }: Props) => (
  <>
    <ChoiceCards
      label="Subnet"
      choices={subnets.map(({ Id, Name, CidrBlock }) => ({ value: Id, label: Name, detail: CidrBlock }))}
      {...form.getInputProps('SubnetId')}
    />
    <MonoInput
      label="IP address"
      description="Optional. Left empty, it is the subnet's lowest free address."
      maw={420}
      {...form.getInputProps('IpAddress')}
    />
  </>
);

import { Text, Textarea, TextInput } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { launchRange } from '../../../contract/ranges/lifecycle/endpoints.ts';
import { RANGE_CIDR_HINT, rangeCidrWarning } from '../../../contract/ranges/network/validation.ts';
import { useApiForm } from '../../api/form.ts';
import { HostChoice } from '../../hosts/hosting/HostChoice.tsx';
import { hostChoicesQuery } from '../../hosts/hosting/queries.ts';
import { ButtonLink } from '../../ui/links.tsx';
import { MonoInput } from '../../ui/MonoInput.tsx';
import { Notice } from '../../ui/Notice.tsx';
import type { Step } from '../../ui/Wizard.tsx';
import { attackerInterfaceFor, blankRange, blankRangeProblems, subnetsFor, trimmed } from './blank-range.ts';
import { LaunchWizard } from './LaunchWizard.tsx';
import { SubnetRows } from './SubnetRows.tsx';

function Launched({ vpcId, name }: { vpcId: string; name: string }) {
  const open = (
    <ButtonLink to="/labs/$vpcId" params={{ vpcId }} size="xs">
      Open range
    </ButtonLink>
  );
  return (
    <Notice tone="success" title={`${name} is launching`} action={open}>
      Open it to add systems, or change a field here to launch another.
    </Notice>
  );
}

export function BlankRangePage() {
  const [launched, setLaunched] = useState<{ vpcId: string; name: string }>();
  const form = useApiForm(launchRange, {
    initialValues: blankRange,
    toInput: (values) => ({ ...trimmed(values), Host: values.Host || undefined }),
    validate: (values) => blankRangeProblems(trimmed(values)),
    failure: 'Failed to launch range',
    onSuccess: ({ VpcId }, { Name = '' }) => setLaunched({ vpcId: VpcId, name: Name }),
  });
  const hosts = useQuery(hostChoicesQuery({})).data;
  const values = trimmed(form.values);
  const warning = rangeCidrWarning(values.Cidr);

  const steps: Step[] = [
    {
      title: 'Name and network',
      fields: ['Name', 'Description', 'Cidr', 'Host'],
      onNext: () => form.setFieldValue('Subnets', subnetsFor(values)),
      content: (
        <>
          <TextInput label="Range Name" {...form.getInputProps('Name')} />
          <Textarea label="Range Description" rows={3} {...form.getInputProps('Description')} />
          <MonoInput label="Network Range" description={RANGE_CIDR_HINT} {...form.getInputProps('Cidr')} />
          {warning && <Notice tone="warning">{warning}</Notice>}
          <HostChoice choices={hosts} {...form.getInputProps('Host')} />
        </>
      ),
    },
    {
      title: 'Subnets',
      fields: ['Subnets'],
      onNext: () => form.setFieldValue('AttackerInterface', attackerInterfaceFor(values)),
      content: (
        <>
          <Text c="dimmed">Divide {values.Cidr} into subnets. Each has a firewall of its own.</Text>
          <SubnetRows form={form} />
        </>
      ),
    },
    {
      title: 'Attacker VPN',
      fields: ['AttackerInterface'],
      content: (
        <>
          <MonoInput
            label="Attacker VPN Interface IP"
            description="Where traffic from the attacker VPN enters the range. Choose an address in the subnet that attackers should start in."
            {...form.getInputProps('AttackerInterface')}
          />
          {form.done && launched && <Launched {...launched} />}
        </>
      ),
    },
  ];
  return <LaunchWizard title="Blank Range" form={form} steps={steps} />;
}

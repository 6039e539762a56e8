import { SimpleGrid, Stack } from '@mantine/core';
import type { Range } from '../../../contract/ranges/lifecycle/entities.ts';
import { MAX_DNS_SERVERS } from '../../../contract/ranges/network/dns.ts';
import { saveDhcp } from '../../../contract/ranges/network/endpoints.ts';
import { legacyNetworkProblem } from '../../../contract/ranges/network/restrictions.ts';
import { useEditForm } from '../../api/edit-form.ts';
import { Copyable } from '../../ui/Copyable.tsx';
import { Form } from '../../ui/Form.tsx';
import { Locked } from '../../ui/Locked.tsx';
import { MonoInput } from '../../ui/MonoInput.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { toast } from '../../ui/toast.ts';
import { useRange } from '../lifecycle/queries.ts';

const VPN_NAMES = [
  ['Admin', 'Admin VPN'],
  ['User', 'Attacker VPN'],
] as const;

const SERVERS_HINT = `Up to ${MAX_DNS_SERVERS}, separated by commas.`;

const vpnValues = ({ Domains, DnsServers }: Range['VpnParams']['Admin']) => ({
  Domains: Domains.join(', '),
  DnsServers: DnsServers.join(', '),
});

export function DhcpPage() {
  const { VpcId, Legacy, AdminBoxOn, DhcpParams, VpnParams } = useRange();
  const storedVpn = { Admin: vpnValues(VpnParams.Admin), User: vpnValues(VpnParams.User) };
  const form = useEditForm(saveDhcp, {
    always: ['VpcId'],
    stored: {
      DhcpOptions: { Domain: DhcpParams.Domain, DnsServers: DhcpParams.DnsServers.join(', ') },
      VpnParams: storedVpn,
    },
    toInput: (values) => ({ ...values, VpcId }),
    failure: 'Failed to save DHCP settings',
    success: 'Saved the DHCP settings',
    onSuccess(_reply, input) {
      if (AdminBoxOn && JSON.stringify(input.VpnParams) !== JSON.stringify(storedVpn))
        toast.info('Changes to VPN settings will take effect when the Admin Box is stopped');
    },
  });

  return (
    <Locked reason={legacyNetworkProblem(Legacy)}>
      <Form form={form} submitLabel="Save">
        <Panel
          title="DHCP"
          description="What every system in the range is given. Running systems get it at once."
        >
          <SimpleGrid cols={{ sm: 2 }}>
            <MonoInput
              label="Domain name"
              description="Optional. Short names are looked up under it."
              {...form.getInputProps('DhcpOptions.Domain')}
            />
            <MonoInput
              label="DNS servers"
              description={`${SERVERS_HINT} Left empty, the range answers for its own systems.`}
              {...form.getInputProps('DhcpOptions.DnsServers')}
            />
          </SimpleGrid>
        </Panel>
        <SimpleGrid cols={{ sm: 2 }}>
          {VPN_NAMES.map(([access, title]) => (
            <Panel key={access} title={title} actions={<Copyable>{VpnParams[access].CidrRange}</Copyable>}>
              <Stack>
                <MonoInput
                  label="Domains"
                  description="Those that clients look up through the VPN, separated by commas."
                  {...form.getInputProps(`VpnParams.${access}.Domains`)}
                />
                <MonoInput
                  label="DNS servers"
                  description={SERVERS_HINT}
                  {...form.getInputProps(`VpnParams.${access}.DnsServers`)}
                />
              </Stack>
            </Panel>
          ))}
        </SimpleGrid>
      </Form>
    </Locked>
  );
}

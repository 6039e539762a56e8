import { Group, NativeSelect, Select, Text } from '@mantine/core';
import { IconArrowsExchange } from '@tabler/icons-react';
import { useState } from 'react';
import { PROTOCOLS, type Traffic } from '../../../contract/ranges/network/traffic.ts';
import { IconButton } from '../../ui/ActionButton.tsx';
import { NumberField, type Typed } from '../../ui/NumberField.tsx';
import { questionSearch } from './question.ts';
import type { TrafficCheck } from './traffic-check.ts';

const picker = {
  searchable: true,
  clearable: true,
  selectFirstOptionOnChange: true,
  nothingFoundMessage: 'No such system',
  w: 210,
};

const isPort = (typed: Typed): typed is number => questionSearch.shape.port.parse(typed) === typed;

export function TrafficQuestion({ check }: { check: TrafficCheck }) {
  const { systems, source, targets, target, traffic, ask } = check;
  // The box is empty for a moment while one port is typed over another.
  const [typedPort, setTypedPort] = useState<Typed>();
  const swap = () =>
    ask({ from: target?.system.InstanceId, to: target?.verdict?.source.IpAddress ?? source?.IpAddress });

  return (
    <Group component="fieldset" aria-label="Traffic check" gap="xs" m={0} p={0} bd={0}>
      <Text fw={500} mr={4}>
        Check traffic
      </Text>
      <Select
        {...picker}
        aria-label="From"
        placeholder="From a system"
        clearButtonProps={{ 'aria-label': 'Clear the source' }}
        data={systems.map(({ InstanceId, Name }) => ({ value: InstanceId, label: Name }))}
        value={source?.InstanceId ?? null}
        onChange={(id) => ask({ from: id ?? undefined })}
      />
      <IconButton label="Swap source and destination" icon={IconArrowsExchange} onClick={swap} />
      <Select
        {...picker}
        aria-label="To"
        placeholder="To a system"
        clearButtonProps={{ 'aria-label': 'Clear the destination' }}
        data={targets.map(({ system, address }) => ({
          value: address,
          label: system.NetworkInterfaces.length > 1 ? `${system.Name} (${address})` : system.Name,
        }))}
        value={target?.address ?? null}
        onChange={(address) => ask({ to: address ?? undefined })}
      />
      <NativeSelect
        aria-label="Protocol"
        w={84}
        data={PROTOCOLS.map((value) => ({ value, label: value.toUpperCase() }))}
        value={traffic.protocol}
        onChange={(event) => ask({ protocol: event.currentTarget.value as Traffic['protocol'] })}
      />
      {traffic.protocol !== 'icmp' && (
        <NumberField
          aria-label="Port"
          w={72}
          ff="monospace"
          error={typedPort !== undefined && !isPort(typedPort)}
          value={typedPort ?? traffic.port}
          onChange={(port) => {
            setTypedPort(port);
            if (isPort(port)) ask({ port });
          }}
          onBlur={() => setTypedPort(undefined)}
        />
      )}
    </Group>
  );
}

import { Checkbox, Group, NativeSelect, SimpleGrid, TextInput } from '@mantine/core';
import type { GetInputPropsReturnType } from '@mantine/form';
import type { ChangeEvent } from 'react';
import { DEFAULT_PORTS, protocol } from '../../../contract/ranges/systems/credentials.ts';
import { MonoInput } from '../../ui/MonoInput.tsx';
import type { EntryValues } from './entry.ts';
import { SecretInput } from './SecretInput.tsx';

interface Props {
  values: EntryValues;
  input: (field: keyof EntryValues, options?: { type: 'checkbox' }) => GetInputPropsReturnType;
}

export function LoginFields({ values, input }: Props) {
  const ssh = values.Protocol === 'SSH';
  function changeProtocol(event: ChangeEvent<HTMLSelectElement>) {
    const chosen = protocol.parse(event.currentTarget.value);
    if (Number(values.Port) === DEFAULT_PORTS[values.Protocol])
      input('Port').onChange(String(DEFAULT_PORTS[chosen]));
    input('Protocol').onChange(chosen);
  }

  return (
    <>
      <SimpleGrid cols={{ sm: 2 }}>
        <NativeSelect
          label="Protocol"
          data={protocol.options}
          value={values.Protocol}
          onChange={changeProtocol}
        />
        <TextInput label="Port" inputMode="numeric" {...input('Port')} />
        <MonoInput label="Username" data-autofocus {...input('Username')} />
        <SecretInput
          label="Password"
          description={
            ssh ? "Left empty, the range's key is used." : 'On the Desktop image, user needs none.'
          }
          {...input('Password')}
        />
        {values.Protocol === 'RDP' && (
          <MonoInput label="Domain" description="Optional." {...input('Domain')} />
        )}
      </SimpleGrid>
      {ssh && (
        <SecretInput
          label="Private key"
          description="Optional. It takes the place of the range's key."
          multiline
          {...input('Key')}
        />
      )}
    </>
  );
}

/** What only a console has. */
export const ConsoleFields = ({ values, input }: Props) => (
  <>
    {values.Protocol !== 'SSH' && (
      <SimpleGrid cols={{ sm: 2 }}>
        <TextInput label="SFTP port" inputMode="numeric" {...input('SftpPort')} />
        <SecretInput
          label="SFTP password"
          description="Left empty, the range's key is used."
          {...input('SftpPassword')}
        />
      </SimpleGrid>
    )}
    <Group gap="xl">
      <Checkbox label="Disable file transfer" {...input('DisableFT', { type: 'checkbox' })} />
      <Checkbox label="Disable copy" {...input('DisableCopy', { type: 'checkbox' })} />
      <Checkbox label="Disable paste" {...input('DisablePaste', { type: 'checkbox' })} />
    </Group>
  </>
);

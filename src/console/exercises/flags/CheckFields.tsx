import { Checkbox, Grid, NativeSelect, TextInput } from '@mantine/core';
import type { UseFormReturnType } from '@mantine/form';
import { SCRIPT_TYPES } from '../../../contract/exercises/flags/scripts.ts';
import { MonoInput } from '../../ui/MonoInput.tsx';
import { NumberField } from '../../ui/NumberField.tsx';
import type { Draft } from './drafts.ts';
import { CodeInput, SystemField, type TemplateSystems } from './TargetFields.tsx';

interface Props {
  form: UseFormReturnType<{ flags: Draft[] }>;
  draft: Draft;
  path: string;
  systems?: TemplateSystems;
}

const TYPES = [
  { value: 'http', label: 'A web page answers' },
  { value: 'open', label: 'A TCP port is open' },
  { value: 'closed', label: 'A TCP port is closed' },
  { value: 'script', label: 'A script succeeds' },
];

const HALF = { base: 12, sm: 6 };
const QUARTER = { base: 6, sm: 3 };

function HttpFields({ form, path }: Props) {
  const input = (name: string) => form.getInputProps(`${path}.Check.${name}`);
  return (
    <>
      <Grid.Col span={HALF}>
        <MonoInput label="Path" {...input('Path')} />
      </Grid.Col>
      <Grid.Col span={QUARTER}>
        <NumberField label="Status" {...input('Status')} />
      </Grid.Col>
      <Grid.Col span={QUARTER}>
        <Checkbox mt={30} label="HTTPS" {...form.getInputProps(`${path}.Check.Tls`, { type: 'checkbox' })} />
      </Grid.Col>
      <Grid.Col span={HALF}>
        <TextInput label="The page contains" placeholder="Anything" {...input('Contains')} />
      </Grid.Col>
      <Grid.Col span={HALF}>
        <TextInput label="The page does not contain" {...input('Lacks')} />
      </Grid.Col>
    </>
  );
}

export function CheckFields(props: Props) {
  const { form, draft, path, systems } = props;
  const input = (name: string) => form.getInputProps(`${path}.Check.${name}`);
  const { Type } = draft.Check;
  return (
    <>
      <Grid.Col span={HALF}>
        <NativeSelect label="Passes when" data={TYPES} {...input('Type')} />
      </Grid.Col>
      <Grid.Col span={QUARTER}>
        <SystemField systems={systems} {...input('System')} />
      </Grid.Col>
      <Grid.Col span={QUARTER}>
        {Type === 'script' ? (
          <NativeSelect label="Remoting type" data={[...SCRIPT_TYPES]} {...input('ScriptType')} />
        ) : (
          <NumberField label="Port" {...input('Port')} />
        )}
      </Grid.Col>
      {Type === 'http' && <HttpFields {...props} />}
      {Type === 'script' && (
        <Grid.Col>
          <CodeInput
            label="Script"
            description="Runs as root, and passes with exit code 0. The team sees its last line. A team that is root can fool it."
            placeholder="test ! -e /etc/cron.d/backdoor"
            {...input('Script')}
          />
        </Grid.Col>
      )}
      <Grid.Col span={HALF}>
        <NumberField
          label={draft.Kind === 'rounds' ? 'Seconds in a round' : 'Seconds between checks'}
          description={
            draft.Kind === 'rounds'
              ? 'Each team is checked once in a round, at a random moment.'
              : 'With 0, a team is checked only when it asks.'
          }
          {...input('Interval')}
        />
      </Grid.Col>
      {(Type === 'http' || Type === 'script') && (
        <Grid.Col span={HALF}>
          <NumberField label="Time limit in seconds" {...input('Timeout')} />
        </Grid.Col>
      )}
    </>
  );
}

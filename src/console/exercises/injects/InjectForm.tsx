import { NativeSelect, SimpleGrid, Textarea, TextInput } from '@mantine/core';
import type { UseFormReturnType } from '@mantine/form';
import { useMutation, useQuery } from '@tanstack/react-query';
import { SCRIPT_TYPES } from '../../../contract/exercises/flags/scripts.ts';
import {
  type Inject,
  type InjectAction,
  injectInput,
  type InjectInput,
} from '../../../contract/exercises/injects/entities.ts';
import { failureOf } from '../../api/choices.ts';
import { useFollowing } from '../../api/following.ts';
import { playbooksQuery } from '../../ranges/playbooks/queries.ts';
import { useFormState } from '../../ui/form-state.ts';
import { Form } from '../../ui/Form.tsx';
import { MonoInput } from '../../ui/MonoInput.tsx';
import { NumberField, numberOrBlank } from '../../ui/NumberField.tsx';
import { CodeInput, SystemField, type TemplateSystems } from '../flags/TargetFields.tsx';

const NO_ACTION = {
  Type: '' as InjectAction['Type'] | '',
  System: '',
  ScriptType: 'SSH',
  Script: '',
  PlaybookId: '',
  Variables: {} as Record<string, string>,
};

const valuesOf = (inject: Inject | undefined) => ({
  Name: inject?.Name ?? '',
  Minute: inject?.Minute ?? ('' as number | string),
  Announcement: inject?.Announcement ?? '',
  Action: { ...NO_ACTION, ...inject?.Action },
});

type Values = ReturnType<typeof valuesOf>;

const parse = ({ Minute, Action, ...values }: Values) =>
  injectInput.safeParse({
    ...values,
    Minute: numberOrBlank(Minute),
    Action: Action.Type ? Action : undefined,
  });

const problemsOf = (values: Values) =>
  Object.fromEntries(
    (parse(values).error?.issues ?? []).map(({ path, message }) => [path.join('.'), message]),
  );

function PlaybookFields({ form }: { form: UseFormReturnType<Values> }) {
  const query = useQuery(playbooksQuery);
  const playbooks = query.data?.Playbooks ?? [];
  const { PlaybookId: chosen, Variables: given } = form.values.Action;
  const options = playbooks.map(({ PlaybookId, Name }) => ({ value: PlaybookId, label: Name }));
  return (
    <>
      <NativeSelect
        label="Playbook"
        data={[{ value: '', label: 'Select a playbook' }, ...options]}
        {...form.getInputProps('Action.PlaybookId')}
        error={failureOf(query, 'Failed to load playbooks') ?? form.errors['Action.PlaybookId']}
        onChange={({ currentTarget: { value } }) => {
          form.setFieldValue('Action.PlaybookId', value);
          form.setFieldValue('Action.Variables', {});
        }}
      />
      {playbooks
        .find(({ PlaybookId }) => PlaybookId === chosen)
        ?.Variables.map(({ Name, Default }) => (
          <MonoInput
            key={Name}
            label={Name}
            value={given[Name] ?? Default}
            error={form.errors[`Action.Variables.${Name}`]}
            onChange={(event) =>
              form.setFieldValue('Action.Variables', { ...given, [Name]: event.currentTarget.value })
            }
          />
        ))}
    </>
  );
}

interface Props {
  inject: Inject | undefined;
  systems: TemplateSystems;
  withPlaybooks: boolean;
  /** It reports its own failure. */
  onSave: (inject: InjectInput) => Promise<unknown>;
  close: () => void;
}

export function InjectForm({ inject, systems, withPlaybooks, onSave, close }: Props) {
  const stored = valuesOf(inject);
  const state = useFormState({ initialValues: stored, validate: problemsOf });
  const save = useMutation({ mutationFn: onSave, onSuccess: close });
  const form = { ...state, ...useFollowing({ ...state, submit, pending: save.isPending }, stored) };
  const { Type } = form.values.Action;
  const actions = [
    { value: '', label: 'Nothing' },
    { value: 'script', label: 'A script' },
    { value: 'playbook', label: 'A playbook', disabled: !withPlaybooks },
  ];

  function submit() {
    const { data } = parse(state.getValues());
    if (!state.validate().hasErrors && data) save.mutate(data);
  }

  return (
    <Form form={form} submitLabel="Save" onCancel={close}>
      <SimpleGrid cols={{ base: 1, sm: 2 }}>
        <TextInput label="Name" data-autofocus {...form.getInputProps('Name')} />
        <NumberField
          label="Minutes after the start"
          description={
            inject?.FiredAt
              ? 'It has fired, and will not again.'
              : 'Pauses do not count. If they have passed, it fires at once.'
          }
          placeholder="By hand"
          {...form.getInputProps('Minute')}
        />
      </SimpleGrid>
      <Textarea
        label="Announcement"
        description="Markdown, shown under the name. Leave it blank to tell the teams nothing."
        autosize
        minRows={3}
        maxRows={12}
        {...form.getInputProps('Announcement')}
      />
      <SimpleGrid cols={{ base: 1, sm: 3 }}>
        <NativeSelect label="Run in every range" data={actions} {...form.getInputProps('Action.Type')} />
        {Type && <SystemField systems={systems} {...form.getInputProps('Action.System')} />}
        {Type === 'script' && (
          <NativeSelect
            label="Remoting type"
            data={[...SCRIPT_TYPES]}
            {...form.getInputProps('Action.ScriptType')}
          />
        )}
      </SimpleGrid>
      {Type === 'script' && (
        <CodeInput
          label="Script"
          description="Runs once, as root."
          {...form.getInputProps('Action.Script')}
        />
      )}
      {Type === 'playbook' && <PlaybookFields form={form} />}
    </Form>
  );
}

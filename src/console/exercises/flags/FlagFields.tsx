import { Button, Checkbox, Grid, NativeSelect, PasswordInput, Textarea, TextInput } from '@mantine/core';
import type { UseFormReturnType } from '@mantine/form';
import { IconChevronDown, IconChevronUp } from '@tabler/icons-react';
import { FLAG_PLACEHOLDER } from '../../../contract/exercises/flags/entities.ts';
import { SCRIPT_TYPES } from '../../../contract/exercises/flags/scripts.ts';
import type { DocumentScope } from '../../../contract/ranges/documents/entities.ts';
import { MonoInput } from '../../ui/MonoInput.tsx';
import { NumberField } from '../../ui/NumberField.tsx';
import { CheckFields } from './CheckFields.tsx';
import type { Draft } from './drafts.ts';
import { RuleFields } from './RuleFields.tsx';
import { CodeInput, SystemField, type TemplateSystems } from './TargetFields.tsx';
import { TechniquesInput } from './Techniques.tsx';

export interface DynamicOptions {
  canBeDynamic: boolean;
  /** An event without one cannot plant a flag. A scenario may be given its template later. */
  lacksTemplate?: boolean;
  systems?: TemplateSystems;
}

interface Props extends DynamicOptions {
  form: UseFormReturnType<{ flags: Draft[] }>;
  draft: Draft;
  /** Of the draft in the form: `flags.2`. */
  path: string;
}

const HALF = { base: 12, sm: 6 };

const KINDS = [
  { value: 'answer', label: 'An answer' },
  { value: 'check', label: 'A check, once' },
  { value: 'rounds', label: 'A check, each round' },
];

function DynamicFields({ form, draft, path, systems }: Props) {
  const config = `${path}.DynamicConfig`;
  const { Script } = draft.DynamicConfig;
  const forgotten = Script.trim() !== '' && !Script.includes(FLAG_PLACEHOLDER);
  return (
    <>
      <Grid.Col span={HALF}>
        <SystemField systems={systems} {...form.getInputProps(`${config}.System`)} />
      </Grid.Col>
      <Grid.Col span={HALF}>
        <NativeSelect
          label="Remoting type"
          data={[{ value: '', label: 'Select a type' }, ...SCRIPT_TYPES]}
          {...form.getInputProps(`${config}.ScriptType`)}
        />
      </Grid.Col>
      <Grid.Col>
        <CodeInput
          label="Script"
          description={
            forgotten
              ? `This script has no ${FLAG_PLACEHOLDER}, so no team could find its flag.`
              : `Runs in each team's range, with ${FLAG_PLACEHOLDER} replaced by that team's own flag.`
          }
          descriptionProps={{ c: forgotten ? 'var(--tone-warning)' : undefined }}
          placeholder={`echo '${FLAG_PLACEHOLDER}' > /root/flag.txt`}
          {...form.getInputProps(`${config}.Script`)}
        />
      </Grid.Col>
      <Grid.Col>
        <Checkbox
          label="Use custom credentials"
          {...form.getInputProps(`${path}.ownCredentials`, { type: 'checkbox' })}
        />
      </Grid.Col>
      {draft.ownCredentials && (
        <>
          <Grid.Col span={HALF}>
            <MonoInput label="Username" {...form.getInputProps(`${config}.Credentials.Username`)} />
          </Grid.Col>
          <Grid.Col span={HALF}>
            <PasswordInput
              label="Password"
              description="Leave it blank to use the range key."
              autoComplete="new-password"
              {...form.getInputProps(`${config}.Credentials.Password`)}
            />
          </Grid.Col>
        </>
      )}
    </>
  );
}

function answersInWords({ RequireAll, IgnoreCase }: Draft) {
  const needed = RequireAll ? 'A team needs all of them' : 'Any of them solves it';
  return `One per line. ${needed}, in ${IgnoreCase ? 'any' : 'exactly this'} case.`;
}

function AnswerFields(props: Props) {
  const { form, draft, path, canBeDynamic, lacksTemplate } = props;
  return (
    <>
      {canBeDynamic && (
        <Grid.Col>
          <Checkbox
            label="Dynamic"
            description={`Each team gets an answer of its own, planted in its range.${lacksTemplate ? ' Choose a template in Settings first.' : ''}`}
            disabled={lacksTemplate && !draft.Dynamic}
            {...form.getInputProps(`${path}.Dynamic`, { type: 'checkbox' })}
          />
        </Grid.Col>
      )}
      {draft.Dynamic ? (
        <DynamicFields {...props} />
      ) : (
        <Grid.Col>
          <CodeInput
            label="Correct answers"
            description={answersInWords(draft)}
            minRows={2}
            maxRows={10}
            {...form.getInputProps(`${path}.CorrectAnswers`)}
          />
        </Grid.Col>
      )}
    </>
  );
}

export function FlagFields(props: Props & { owner: DocumentScope }) {
  const { form, draft, path } = props;
  return (
    <Grid>
      <Grid.Col span={{ base: 12, sm: 7 }}>
        <TextInput label="Name" {...form.getInputProps(`${path}.Name`)} />
      </Grid.Col>
      <Grid.Col span={{ base: 8, sm: 3 }}>
        <NativeSelect label="Scored by" data={KINDS} {...form.getInputProps(`${path}.Kind`)} />
      </Grid.Col>
      <Grid.Col span={{ base: 4, sm: 2 }}>
        <NumberField label="Points" {...form.getInputProps(`${path}.Value`)} />
      </Grid.Col>
      <Grid.Col span={HALF}>
        <Textarea
          label="Hint"
          description="Shown to a team that asks for it."
          autosize
          {...form.getInputProps(`${path}.Hint`)}
        />
      </Grid.Col>
      <Grid.Col span={HALF}>
        <TechniquesInput {...form.getInputProps(`${path}.Tags`)} />
      </Grid.Col>
      {draft.Kind === 'answer' ? <AnswerFields {...props} /> : <CheckFields {...props} />}
      <Grid.Col>
        <Button
          variant="default"
          size="compact-sm"
          aria-expanded={draft.expanded}
          rightSection={draft.expanded ? <IconChevronUp size={14} /> : <IconChevronDown size={14} />}
          onClick={() => form.setFieldValue(`${path}.expanded`, !draft.expanded)}
        >
          More options
        </Button>
      </Grid.Col>
      {draft.expanded && <RuleFields {...props} />}
    </Grid>
  );
}

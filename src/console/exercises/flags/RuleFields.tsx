import { Checkbox, Grid, Group, MultiSelect, NativeSelect, Textarea, TextInput } from '@mantine/core';
import type { UseFormReturnType } from '@mantine/form';
import { IconPlus, IconTrash } from '@tabler/icons-react';
import { useQuery } from '@tanstack/react-query';
import { MAX_HINTS, valueAfter } from '../../../contract/exercises/flags/rules.ts';
import type { DocumentScope } from '../../../contract/ranges/documents/entities.ts';
import { whyNoChoices } from '../../api/choices.ts';
import { documentsQuery } from '../../ranges/documents/queries.ts';
import { ActionButton, IconButton } from '../../ui/ActionButton.tsx';
import { NumberField } from '../../ui/NumberField.tsx';
import { type Draft, hintDraft } from './drafts.ts';

interface Props {
  form: UseFormReturnType<{ flags: Draft[] }>;
  draft: Draft;
  path: string;
  /** Whose documents a flag's files are chosen from. */
  owner: DocumentScope;
}

const HALF = { base: 12, sm: 6 };
const QUARTER = { base: 6, sm: 3 };

function decayInWords({ Value, Decay }: Draft) {
  if (!Decay.Function || !Number(Decay.Rate)) return undefined;
  const rule = { Function: Decay.Function, Rate: Number(Decay.Rate), Minimum: Number(Decay.Minimum) };
  const values = [1, 2, 3, 5, 10].map((solves) => valueAfter({ Value: Number(Value), Decay: rule }, solves));
  return `After 1, 2, 3, 5 and 10 solves, every solver has ${values.join(', ')}.`;
}

function ValueFields({ form, draft, path }: Props) {
  const input = (name: string) => form.getInputProps(`${path}.${name}`);
  const { Function: curve } = draft.Decay;
  return (
    <>
      <Grid.Col span={QUARTER}>
        <NumberField label="First-solve bonus" {...input('FirstSolveBonus')} />
      </Grid.Col>
      <Grid.Col span={QUARTER}>
        <NativeSelect
          label="Decay"
          description={decayInWords(draft)}
          data={[
            { value: '', label: 'None' },
            { value: 'linear', label: 'Linear' },
            { value: 'parabolic', label: 'Slow, then fast' },
          ]}
          {...input('Decay.Function')}
        />
      </Grid.Col>
      {curve && (
        <>
          <Grid.Col span={QUARTER}>
            <NumberField
              label={curve === 'linear' ? 'Points lost with each solve' : 'Solves until the minimum'}
              {...input('Decay.Rate')}
            />
          </Grid.Col>
          <Grid.Col span={QUARTER}>
            <NumberField label="Minimum" {...input('Decay.Minimum')} />
          </Grid.Col>
        </>
      )}
    </>
  );
}

function HintFields({ form, draft, path }: Props) {
  const list = `${path}.FurtherHints`;
  const full = draft.FurtherHints.length + 1 >= MAX_HINTS;
  return (
    <>
      <Grid.Col>
        <Group align="flex-end" gap="xs">
          <NumberField label="Cost of the first hint" {...form.getInputProps(`${path}.HintCost`)} />
          <ActionButton
            icon={IconPlus}
            disabledReason={full ? `A flag can have at most ${MAX_HINTS} hints` : undefined}
            onClick={() => form.insertListItem(list, hintDraft({ Text: '', Cost: 0 }))}
          >
            Add another hint
          </ActionButton>
        </Group>
      </Grid.Col>
      {draft.FurtherHints.map(({ key }, index) => (
        <Grid.Col key={key}>
          <Group align="flex-end" gap="xs" wrap="nowrap">
            <Textarea
              label={`Hint ${index + 2}`}
              autosize
              flex={1}
              {...form.getInputProps(`${list}.${index}.Text`)}
            />
            <NumberField
              label={`Cost of hint ${index + 2}`}
              w={120}
              {...form.getInputProps(`${list}.${index}.Cost`)}
            />
            <IconButton
              label={`Delete hint ${index + 2}`}
              icon={IconTrash}
              onClick={() => form.removeListItem(list, index)}
            />
          </Group>
        </Grid.Col>
      ))}
    </>
  );
}

/** What a simple flag does without. */
export function RuleFields(props: Props) {
  const { form, draft, path, owner } = props;
  const documents = useQuery(documentsQuery(owner));
  const files = documents.data?.Documents ?? [];
  const input = (name: string) => form.getInputProps(`${path}.${name}`);
  const box = (name: string) => form.getInputProps(`${path}.${name}`, { type: 'checkbox' });
  const others = form.values.flags.filter(({ key }) => key !== draft.key);
  return (
    <>
      {!draft.Dynamic && draft.Kind === 'answer' && (
        <Grid.Col>
          <Group gap="xl" align="flex-start">
            <Checkbox label="Ignore case" {...box('IgnoreCase')} />
            <Checkbox
              label="Answers are regular expressions"
              description="As in Python, for the whole submission."
              {...box('Regex')}
            />
            <Checkbox label="Require every answer" {...box('RequireAll')} />
          </Group>
        </Grid.Col>
      )}
      <Grid.Col>
        <Textarea
          label="Description"
          description="Markdown."
          autosize
          minRows={2}
          maxRows={20}
          {...input('Description')}
        />
      </Grid.Col>
      <Grid.Col span={HALF}>
        <TextInput label="Category" {...input('Category')} />
      </Grid.Col>
      <Grid.Col span={HALF}>
        <MultiSelect
          label="Opens after"
          searchable
          data={others.map(({ FlagId, Name }) => ({ value: FlagId, label: Name }))}
          {...input('Prerequisites')}
        />
      </Grid.Col>
      <Grid.Col>
        <MultiSelect
          label="Files"
          description="From Documents. A team gets them once this is open to it, whatever their access there."
          nothingFoundMessage={whyNoChoices(documents, {
            none: 'Upload files under Documents first',
            failure: 'Failed to load documents',
          })}
          data={files.map(({ ID, Name }) => ({ value: ID, label: Name }))}
          {...input('Files')}
        />
      </Grid.Col>
      {draft.Kind !== 'rounds' && <ValueFields {...props} />}
      <HintFields {...props} />
      <Grid.Col>
        <Checkbox
          label="Hidden"
          description="Teams neither see it nor solve it. Earlier solves still count."
          {...box('Hidden')}
        />
      </Grid.Col>
    </>
  );
}

import { Button, Group, Stack } from '@mantine/core';
import { IconArrowDown, IconArrowUp, IconPlus, IconTrash } from '@tabler/icons-react';
import { useMutation } from '@tanstack/react-query';
import { useEffect, useEffectEvent, useMemo, useRef, useState } from 'react';
import { ApiError } from '../../../contract/errors.ts';
import { type FlagList, flagListInput } from '../../../contract/exercises/flags/entities.ts';
import { flagRulesInput } from '../../../contract/exercises/flags/rules.ts';
import type { DocumentScope } from '../../../contract/ranges/documents/entities.ts';
import { counted } from '../../../contract/text.ts';
import { useFollowing } from '../../api/following.ts';
import { ActionButton, IconButton } from '../../ui/ActionButton.tsx';
import { useFormState } from '../../ui/form-state.ts';
import { Form } from '../../ui/Form.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { type Draft, draftOf, type FlagListInput, inputOf, newDraft } from './drafts.ts';
import { type DynamicOptions, FlagFields } from './FlagFields.tsx';

export interface FlagsFormProps extends DynamicOptions {
  /** What the owner calls them. */
  noun: 'Flag' | 'Task';
  owner: DocumentScope;
  list: FlagList;
  /** What else is lost with a deleted one. */
  deletionWarning?: string;
  /** Usually an action's `mutateAsync`, which reports its own failure. */
  onSave: (list: FlagListInput) => Promise<unknown>;
}

/** A problem with one of a field's answers or tags is shown at the field. */
function problemsOf({ flags }: { flags: Draft[] }) {
  const { error } = flagListInput.safeParse({ flags: flags.map(inputOf) });
  const issues = (error?.issues ?? []).toReversed();
  return Object.fromEntries(
    issues.map(({ path, message }) => [path.join('.').replace(/\.\d+$/, ''), message]),
  );
}

export function FlagsForm({
  noun,
  list,
  deletionWarning,
  onSave,
  onClose,
  ...options
}: FlagsFormProps & { onClose: () => void }) {
  const stored = useMemo(() => ({ flags: list.Flags.map(draftOf) }), [list.Flags]);
  const state = useFormState({ initialValues: stored, validate: problemsOf });
  const save = useMutation({
    mutationFn: onSave,
    onSuccess: onClose,
    onError: (error) => state.setErrors((error instanceof ApiError && error.fields) || {}),
  });
  const form = { ...state, ...useFollowing({ ...state, submit, pending: save.isPending }, stored) };
  const { flags } = form.values;
  const deleted = list.Flags.filter(({ FlagId }) => !flags.some((draft) => draft.FlagId === FlagId));

  // The keyboard's place. A new object each time, since another flag may have taken the same index.
  const [cursor, setCursor] = useState({ index: 0 });
  const isEmpty = flags.length === 0;
  const panels = useRef<HTMLDivElement>(null);
  useEffect(() => panels.current?.children[cursor.index]?.querySelector('input')?.focus(), [cursor, isEmpty]);

  function add() {
    form.insertListItem('flags', newDraft(noun));
    setCursor({ index: flags.length });
  }

  const addFirst = useEffectEvent(() => {
    if (state.getValues().flags.length === 0) state.insertListItem('flags', newDraft(noun));
  });
  useEffect(() => addFirst(), []);

  function submit() {
    const faulty = Object.keys(state.validate().errors);
    if (faulty.length === 0)
      save.mutate({ flags: state.getValues().flags.map(inputOf), version: list.FlagsVersion });
    // A problem must not hide among options that are folded away.
    for (const path of faulty) {
      const [, flag, field = ''] = /^(flags\.\d+)\.(\w+)/.exec(path) ?? [];
      if (field !== 'Check' && field in flagRulesInput.shape) state.setFieldValue(`${flag}.expanded`, true);
    }
  }

  const remove = ({ FlagId }: Draft) =>
    form.setFieldValue(
      'flags',
      flags
        .filter((draft) => draft.FlagId !== FlagId)
        .map((draft) => ({ ...draft, Prerequisites: draft.Prerequisites.filter((id) => id !== FlagId) })),
    );

  const actionsFor = (draft: Draft, index: number) => {
    const name = `${noun} ${index + 1}`;
    const moveTo = (to: number) => () => form.reorderListItem('flags', { from: index, to });
    return (
      <>
        <IconButton
          label={`Move ${name} up`}
          icon={IconArrowUp}
          disabledReason={index === 0 ? 'It is the first' : undefined}
          onClick={moveTo(index - 1)}
        />
        <IconButton
          label={`Move ${name} down`}
          icon={IconArrowDown}
          disabledReason={index === flags.length - 1 ? 'It is the last' : undefined}
          onClick={moveTo(index + 1)}
        />
        <IconButton
          label={`Delete ${name}`}
          icon={IconTrash}
          onClick={() => {
            form.clearErrors();
            remove(draft);
            setCursor({ index: Math.min(index, flags.length - 2) });
          }}
        />
      </>
    );
  };

  const secondary = (
    <>
      <Group mr="auto">
        <ActionButton icon={IconPlus} onClick={add}>
          Add {noun}
        </ActionButton>
      </Group>
      <Button variant="default" onClick={onClose}>
        Cancel
      </Button>
    </>
  );
  return (
    <Form form={form} submitLabel="Save" secondary={secondary}>
      <Stack ref={panels} gap="sm">
        {flags.map((draft, index) => (
          <Panel key={draft.key} title={`${noun} ${index + 1}`} actions={actionsFor(draft, index)}>
            <FlagFields {...options} form={form} draft={draft} path={`flags.${index}`} />
          </Panel>
        ))}
        {deleted.length > 0 && deletionWarning && (
          <Notice tone="warning" title={`Saving deletes ${counted(deleted.length, noun.toLowerCase())}`}>
            {deletionWarning}
          </Notice>
        )}
        {form.errors.flags && <Notice tone="critical">{form.errors.flags}</Notice>}
      </Stack>
    </Form>
  );
}

import { Button, Group, Modal } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import { useQuery } from '@tanstack/react-query';
import { Loaded } from '../../api/Loaded.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { markdownQuery } from './queries.ts';
import { useShelf } from './shelf.ts';
import classes from './Readme.module.css';

function TheirText({ id }: { id: string }) {
  const query = useQuery(markdownQuery(useShelf().owner, id));
  return (
    <Loaded query={query} failure="Failed to download file">
      {(text) => (
        <textarea readOnly aria-label="Their Markdown" className={classes.source} rows={22} value={text} />
      )}
    </Loaded>
  );
}

/** Shown in an editor whose document has been saved, or deleted, by someone else. */
export function EditConflict({ theirId, onOverwrite }: { theirId?: string; onOverwrite: () => void }) {
  const [comparing, { open, close }] = useDisclosure();
  const actions = (
    <Group gap="xs" wrap="nowrap">
      {theirId && (
        <Button variant="default" size="xs" onClick={open}>
          Show their version
        </Button>
      )}
      <Button variant="default" size="xs" onClick={onOverwrite}>
        Save mine anyway
      </Button>
    </Group>
  );
  return (
    <>
      <Notice
        tone="critical"
        title={`Someone else ${theirId ? 'changed' : 'deleted'} this document while you were editing it`}
        action={actions}
      >
        Your text is still here, and has not been saved.
      </Notice>
      <Modal opened={comparing} onClose={close} title="Their version" size="xl">
        {theirId && <TheirText id={theirId} />}
      </Modal>
    </>
  );
}

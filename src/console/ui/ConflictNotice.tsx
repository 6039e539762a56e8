import { Button, Group } from '@mantine/core';
import { Notice } from './Notice.tsx';

export interface Conflict {
  loadTheirs: () => void;
  keepMine: () => void;
}

export const ConflictNotice = ({ loadTheirs, keepMine }: Conflict) => (
  <Notice
    tone="warning"
    title="Someone else has changed what you are editing"
    action={
      <Group gap="xs" wrap="nowrap">
        <Button variant="default" size="xs" onClick={loadTheirs}>
          Load theirs
        </Button>
        <Button variant="default" size="xs" onClick={keepMine}>
          Keep mine
        </Button>
      </Group>
    }
  >
    Choose whose change stays, and then save. Your other edits are kept either way.
  </Notice>
);

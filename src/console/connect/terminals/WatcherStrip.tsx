import { CloseButton } from '@mantine/core';
import { IconEye, IconEyeOff, IconKeyboard } from '@tabler/icons-react';
import { useState } from 'react';
import type { Watcher } from '../../../contract/connect/terminals/entities.ts';
import { listInWords } from '../../../contract/text.ts';
import { describeWatchers, namesOf } from './wording.ts';
import classes from './SystemTerminal.module.css';

/** Says who is looking in. It stays after they have left, so that no visit is too short to notice. */
export function WatcherStrip({ watchers }: { watchers: Watcher[] }) {
  const [visitors, setVisitors] = useState<string[]>([]);
  const arrived = namesOf(watchers).filter((name) => !visitors.includes(name));
  if (arrived.length > 0) setVisitors([...visitors, ...arrived]);

  const present = watchers.length > 0;
  const Glyph = watchers.some(({ Mode }) => Mode === 'join') ? IconKeyboard : IconEye;
  return (
    <div role="log" aria-label="Watchers" className={classes.watchers} data-present={present}>
      {present && (
        <>
          <Glyph size={16} /> {describeWatchers(watchers)}
        </>
      )}
      {!present && visitors.length > 0 && (
        <>
          <IconEyeOff size={16} /> {listInWords(visitors)} looked in on this terminal and left.
          <CloseButton size="sm" ml="auto" aria-label="Dismiss" onClick={() => setVisitors([])} />
        </>
      )}
    </div>
  );
}

import { Box } from '@mantine/core';
import { IconDownload } from '@tabler/icons-react';
import { useMutation } from '@tanstack/react-query';
import { useMemo, useRef } from 'react';
import { ActionButton } from '../../ui/ActionButton.tsx';
import { fileStem, saveFile } from '../../ui/download.ts';
import { Panel } from '../../ui/Panel.tsx';
import { toast } from '../../ui/toast.ts';
import { useRange } from '../lifecycle/queries.ts';
import { Diagram } from './Diagram.tsx';
import { layOut } from './layout.ts';
import { pictureOf } from './picture.ts';
import { useTrafficCheck } from './traffic-check.ts';
import { TrafficAnswer } from './TrafficAnswer.tsx';
import { TrafficQuestion } from './TrafficQuestion.tsx';
import classes from './NetworkPage.module.css';

export function NetworkPage() {
  const range = useRange();
  const check = useTrafficCheck(range);
  const layout = useMemo(() => layOut(range), [range]);
  const canvas = useRef<HTMLElement>(null);
  const exporting = useMutation({
    mutationFn: () => pictureOf(canvas.current, layout.bounds),
    onSuccess: (picture) => saveFile(`${fileStem(range.Name)}-network.png`, picture),
    onError: () => toast.error('Failed to export the diagram'),
  });

  return (
    <Panel flush>
      <div className={classes.page}>
        <div className={classes.toolbar}>
          <TrafficQuestion check={check} />
          <ActionButton icon={IconDownload} loading={exporting.isPending} onClick={() => exporting.mutate()}>
            Export PNG
          </ActionButton>
        </div>
        <Box
          component="section"
          ref={canvas}
          aria-label="Network diagram"
          className={classes.canvas}
          style={{ '--diagram-height': `${layout.bounds.height}px` }}
        >
          <Diagram range={range} layout={layout} check={check} />
        </Box>
        <TrafficAnswer check={check} />
      </div>
    </Panel>
  );
}

import '@xyflow/react/dist/base.css';
import { ActionIcon } from '@mantine/core';
import { useElementSize } from '@mantine/hooks';
import { IconFocusCentered, IconMinus, IconPlus } from '@tabler/icons-react';
import {
  Background,
  getViewportForBounds,
  type Node,
  type NodeProps,
  Panel,
  ReactFlow,
  useReactFlow,
} from '@xyflow/react';
import { type ReactNode, useCallback, useEffect } from 'react';
import type { Range } from '../../../contract/ranges/lifecycle/entities.ts';
import { IconButton } from '../../ui/ActionButton.tsx';
import type { Box, DiagramLayout } from './layout.ts';
import type { Size } from './packing.ts';
import { Gate, Internet, RangeFrame, Router, SubnetFrame, Wires } from './parts.tsx';
import { SystemCard } from './SystemCard.tsx';
import { Trace } from './Trace.tsx';
import type { TrafficCheck } from './traffic-check.ts';
import classes from './Diagram.module.css';

const MIN_ZOOM = 0.1;
const MAX_FITTED_ZOOM = 1.25;

type Part = Node<{ content: ReactNode }>;

const nodeTypes = { part: ({ data }: NodeProps<Part>) => data.content };

const part = (id: string, { x, y, width, height }: Box, content: ReactNode): Part => ({
  id,
  type: 'part',
  position: { x, y },
  width,
  height,
  data: { content },
});

interface Props {
  range: Range;
  layout: DiagramLayout;
  check: TrafficCheck;
}

/** From the back to the front. */
function partsOf({ range, layout, check }: Props) {
  const { bounds, subnets, cards } = layout;
  const wires = [...subnets, ...cards].map(({ wire }) => wire);
  const verdict = check.target?.verdict;
  const online = range.Internet && !range.EgressOff;
  return [
    part('range', layout.frame, <RangeFrame range={range} />),
    ...subnets.map((placed) =>
      part(
        placed.subnet.Id,
        placed.box,
        <SubnetFrame subnet={placed.subnet} empty={placed.cards.length === 0} />,
      ),
    ),
    part('wires', bounds, <Wires bounds={bounds} kind="plain" wires={wires} />),
    part('uplink', bounds, <Wires bounds={bounds} kind={online ? 'plain' : 'cut'} wires={[layout.uplink]} />),
    ...(verdict ? [part('trace', bounds, <Trace layout={layout} verdict={verdict} />)] : []),
    part('internet', layout.internet, <Internet on={online} />),
    part('router', layout.router, <Router />),
    ...subnets.map(({ subnet, gate }) =>
      part(`gate-${subnet.Id}`, gate, <Gate subnet={subnet} verdict={verdict} />),
    ),
    ...cards.map(({ box, system, nic }) =>
      part(
        nic.IpAddress,
        box,
        <SystemCard
          vpcId={range.VpcId}
          system={system}
          address={nic.IpAddress}
          check={check}
          compact={layout.compact}
        />,
      ),
    ),
  ];
}

/** Fits the diagram again when its size or the canvas's changes, but not when a state does. */
function Zoom({ bounds: { x, y, width, height }, canvas }: { bounds: Box; canvas: Size }) {
  const { setViewport, zoomIn, zoomOut } = useReactFlow();
  const fit = useCallback(() => {
    const bounds = { x, y, width, height };
    void setViewport(
      getViewportForBounds(bounds, canvas.width, canvas.height, MIN_ZOOM, MAX_FITTED_ZOOM, '20px'),
    );
  }, [setViewport, x, y, width, height, canvas.width, canvas.height]);
  useEffect(fit, [fit]);

  return (
    <Panel position="top-right">
      <ActionIcon.Group>
        <IconButton label="Zoom out" icon={IconMinus} onClick={() => void zoomOut()} />
        <IconButton label="Zoom in" icon={IconPlus} onClick={() => void zoomIn()} />
        <IconButton label="Fit to view" icon={IconFocusCentered} onClick={fit} />
      </ActionIcon.Group>
    </Panel>
  );
}

export function Diagram(props: Props) {
  const { ref, ...canvas } = useElementSize();
  return (
    <div ref={ref} className={classes.diagram}>
      {canvas.width > 0 && (
        <ReactFlow
          nodes={partsOf(props)}
          nodeTypes={nodeTypes}
          minZoom={MIN_ZOOM}
          zoomOnScroll={false}
          preventScrolling={false}
          nodesDraggable={false}
          nodesConnectable={false}
          nodesFocusable={false}
          elementsSelectable={false}
          disableKeyboardA11y
        >
          <Background gap={20} size={1.25} color="var(--dots)" bgColor="transparent" />
          <Zoom bounds={props.layout.bounds} canvas={canvas} />
        </ReactFlow>
      )}
    </div>
  );
}

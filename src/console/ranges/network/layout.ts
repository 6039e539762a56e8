// Rows of subnets hang from the router, and lines of cards hang from each subnet's gate. Wires run in the gaps.
import type { Range } from '../../../contract/ranges/lifecycle/entities.ts';
import { CARD_GAP, pack, type Size, type Stack, SUBNET_GAP, SUBNET_PADDING } from './packing.ts';
import { type Point, straighten, type Wire } from './wires.ts';

export type Box = Point & Size;

const FULL_CARD = { width: 176, height: 56 };
const COMPACT_CARD = { width: 128, height: 44 };
const MAX_FULL_CARDS = 14;

const FRAME_PADDING = { x: 26, top: 96, bottom: 26 };
const MIN_FRAME_WIDTH = 560;
const HUB_Y = 56;
const ROUTER = { width: 40, height: 40 };
const GATE = { width: 22, height: 22 };
const INTERNET = { width: 140, height: 36 };
const UPLINK_LENGTH = 20;

/** The router moves this far off centre to sit right above the wire that leads on down. */
const MAX_HUB_SHIFT = 100;

/** A row that is nearly as wide as the widest is stretched to match it. */
const STRETCH_FROM = 0.7;

const centredOn = ({ x, y }: Point, size: Size) => ({
  x: x - size.width / 2,
  y: y - size.height / 2,
  ...size,
});

interface Grid {
  gate: Point;
  wire: Wire;
  columns: number;
  card: Size;
}

/** The places of a subnet's cards, each with its wire from the router. A short last line is centred. */
function hangCards<Member>(members: Member[], { gate, wire, columns, card }: Grid) {
  return members.map((member, index) => {
    const line = Math.floor(index / columns);
    const inLine = Math.min(columns, members.length - line * columns);
    const x = gate.x + ((index % columns) - (inLine - 1) / 2) * (card.width + CARD_GAP.x);
    const y = gate.y + SUBNET_PADDING.top + line * (card.height + CARD_GAP.y);
    const bus = y - CARD_GAP.y / 2;
    return {
      ...member,
      box: { x: x - card.width / 2, y, ...card },
      wire: straighten([...wire, { x: gate.x, y: bus }, { x, y: bus }, { x, y }]),
    };
  });
}

/** Gives each subnet its box. The wire to the next row goes down through the gap that is nearest to the middle. */
function placeRows<Group>(stack: Stack<Group>) {
  let top = FRAME_PADDING.top;
  return stack.rows.map((row) => {
    const width = row.width > STRETCH_FROM * stack.width ? stack.width : row.width;
    const extra = Math.floor((width - row.width) / row.items.length);
    let left = -width / 2;
    const items = row.items.map((item) => {
      const box = { x: left, y: top, width: item.width + extra, height: row.height };
      left += box.width + SUBNET_GAP.x;
      return { ...item, box };
    });
    const gaps = items.map(({ box }) => box.x - SUBNET_GAP.x / 2);
    const gap = gaps.reduce((best, next) => (Math.abs(next) < Math.abs(best) ? next : best));
    top += row.height + SUBNET_GAP.y;
    return { items, gap, nextRail: top - SUBNET_GAP.y * 0.6 };
  });
}

/** Where everything goes. The frame's top centre is the origin, and a system has a card for each interface. */
export function layOut({ Subnets, Systems }: Pick<Range, 'Subnets' | 'Systems'>) {
  const interfaces = Systems.flatMap((system) => system.NetworkInterfaces.map((nic) => ({ system, nic })));
  const groups = Subnets.toSorted((a, b) => Number(a.Admin) - Number(b.Admin)).map((subnet) => ({
    subnet,
    members: interfaces.filter(({ nic }) => nic.SubnetId === subnet.Id),
  }));
  const card = interfaces.length > MAX_FULL_CARDS ? COMPACT_CARD : FULL_CARD;
  const stack = pack(groups, card);

  const rows = placeRows(stack);
  const firstGap = rows.length > 1 ? rows[0]?.gap : undefined;
  const hub = { x: firstGap !== undefined && Math.abs(firstGap) <= MAX_HUB_SHIFT ? firstGap : 0, y: HUB_Y };

  let trunk = { wire: [hub], end: hub };
  const subnets = rows.flatMap(({ items, gap, nextRail }) => {
    const { wire: soFar, end: start } = trunk;
    const end = { x: gap, y: nextRail };
    trunk = { wire: [...soFar, { x: gap, y: start.y }, end], end };
    return items.map(({ group: { subnet, members }, columns, box }) => {
      const gate = { x: box.x + box.width / 2, y: box.y };
      const wire = straighten([...soFar, { x: gate.x, y: start.y }, gate]);
      const cards = hangCards(members, { gate, wire, columns, card });
      return { subnet, box, wire, gate: centredOn(gate, GATE), cards };
    });
  });

  const width = Math.max(MIN_FRAME_WIDTH, stack.width + 2 * FRAME_PADDING.x);
  const height = stack.height + FRAME_PADDING.top + FRAME_PADDING.bottom;
  const above = UPLINK_LENGTH + INTERNET.height;
  return {
    bounds: { x: -width / 2, y: -above, width, height: height + above },
    frame: { x: -width / 2, y: 0, width, height },
    internet: { x: hub.x - INTERNET.width / 2, y: -above, ...INTERNET },
    router: centredOn(hub, ROUTER),
    uplink: [{ x: hub.x, y: -UPLINK_LENGTH }, hub],
    subnets,
    cards: subnets.flatMap(({ cards }) => cards),
    compact: card === COMPACT_CARD,
  };
}

export type DiagramLayout = ReturnType<typeof layOut>;

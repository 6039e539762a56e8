// Decides how many columns each subnet gets and which subnets share a row. `layout.ts` then gives out the places.

export interface Size {
  width: number;
  height: number;
}

export const CARD_GAP = { x: 14, y: 22 };
export const SUBNET_PADDING = { x: 14, top: 40, bottom: 40 };
export const SUBNET_GAP = { x: 24, y: 52 };

/** Room for a subnet's name beside its network. */
const MIN_SUBNET_WIDTH = 204;

/** About what a laptop has for the subnets. It is fixed, so that a range looks the same to everyone. */
const SCREEN = { width: 900, height: 460 };
const WIDTHS_TO_TRY = Array.from({ length: 24 }, (_, step) => Math.round(SCREEN.width * 1.07 ** step));

interface Group {
  members: unknown[];
}

type Row<G> = Size & { items: (Size & { group: G; columns: number })[] };

export type Stack<G> = Size & { rows: Row<G>[] };

const spanOf = (sizes: number[], gap: number) => sizes.reduce((total, size) => total + size + gap, -gap);

/** More than one line of cards needs an even number of columns, which leaves the middle free for the wire. */
function gridOf(count: number, maxLines: number, card: Size) {
  const needed = Math.ceil(count / maxLines);
  const columns = count <= needed ? Math.max(1, count) : needed + (needed % 2);
  const lines = Math.max(1, Math.ceil(count / columns));
  return {
    columns,
    width: Math.max(
      MIN_SUBNET_WIDTH,
      columns * (card.width + CARD_GAP.x) - CARD_GAP.x + 2 * SUBNET_PADDING.x,
    ),
    height: lines * (card.height + CARD_GAP.y) - CARD_GAP.y + SUBNET_PADDING.top + SUBNET_PADDING.bottom,
  };
}

/** The flattest way to put subnets side by side, if there is any. */
function rowOf<G extends Group>(groups: G[], maxWidth: number, card: Size): Row<G> | undefined {
  const most = Math.max(1, ...groups.map(({ members }) => members.length));
  for (let maxLines = 1; maxLines <= most; maxLines += 1) {
    const grid = (group: G) => gridOf(group.members.length, maxLines, card);
    const width = spanOf(
      groups.map((group) => grid(group).width),
      SUBNET_GAP.x,
    );
    if (width > maxWidth) continue;
    const items = groups.map((group) => ({ group, ...grid(group) }));
    return { items, width, height: Math.max(...items.map(({ height }) => height)) };
  }
  return undefined;
}

const stacked = <G>(rows: Row<G>[]) => ({
  rows,
  width: Math.max(0, ...rows.map(({ width }) => width)),
  height: spanOf(
    rows.map(({ height }) => height),
    SUBNET_GAP.y,
  ),
});

/** Breaks subnets into rows as a typesetter breaks lines: `best[i]` is the lowest stack of those from `i` on. */
function lowestStack<G extends Group>(groups: G[], maxWidth: number, card: Size) {
  const best: Stack<G>[] = [];
  for (let start = groups.length - 1; start >= 0; start -= 1) {
    for (let end = start + 1; end <= groups.length; end += 1) {
      const row = rowOf(groups.slice(start, end), maxWidth, card);
      if (!row) break;
      const stack = stacked([row, ...(best[end]?.rows ?? [])]);
      if (stack.height <= (best[start]?.height ?? Infinity)) best[start] = stack;
    }
  }
  return best[0] ?? stacked<G>([]);
}

const scaleOf = ({ width, height }: Size) => Math.min(1, SCREEN.width / width, SCREEN.height / height);

/** The rows of subnets, in their order, that fit the screen at the largest scale. */
export const pack = <G extends Group>(groups: G[], card: Size) =>
  WIDTHS_TO_TRY.map((width) => lowestStack(groups, width, card)).reduce((best, next) =>
    scaleOf(next) > scaleOf(best) ? next : best,
  );

import fc from 'fast-check';
import { expect, test } from 'vitest';
import { type Box, layOut } from './layout.ts';
import { between, type Wire } from './wires.ts';

/** A range with so many systems in each subnet. */
const rangeOf = (counts: number[]): any => ({
  Subnets: counts.map((_, Id) => ({ Id, Admin: false })),
  Systems: counts.flatMap((count, SubnetId) =>
    Array.from({ length: count }, () => ({ NetworkInterfaces: [{ SubnetId }] })),
  ),
});

const layouts = fc
  .array(fc.nat(24), { minLength: 1, maxLength: 9 })
  .map((counts) => ({ counts, ...layOut(rangeOf(counts)) }));

const overlap = (a: Box, b: Box) =>
  a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;

const holds = (outer: Box, { x, y, width, height }: Box) =>
  outer.x < x && x + width < outer.x + outer.width && outer.y < y && y + height < outer.y + outer.height;

const anyOverlap = (boxes: Box[]) =>
  boxes.some((box, index) => boxes.slice(0, index).some((other) => overlap(box, other)));

const stretchesOf = (wire: Wire) =>
  wire.slice(1).map((to, index) => {
    const from = wire[index]!;
    const [width, height] = [Math.abs(to.x - from.x), Math.abs(to.y - from.y)];
    return { x: Math.min(from.x, to.x), y: Math.min(from.y, to.y), width, height };
  });

test('every system lies in its subnet, every subnet in the range, and nothing on top of anything', () => {
  fc.assert(
    fc.property(layouts, ({ counts, frame, subnets, cards }) => {
      expect(
        subnets.map((subnet) => subnet.cards.filter(({ box }) => holds(subnet.box, box)).length),
      ).toEqual(counts);
      expect(subnets.every(({ box }) => holds(frame, box))).toBe(true);
      expect([subnets, cards].map((parts) => anyOverlap(parts.map(({ box }) => box)))).toEqual([
        false,
        false,
      ]);
    }),
    { numRuns: 40 },
  );
});

test("wires are square, and cross no card and no other system's subnet", () => {
  fc.assert(
    fc.property(layouts, ({ subnets, cards }) => {
      for (const own of subnets) {
        const obstacles = [...cards, ...subnets.filter((other) => other !== own)];
        const faults = [own, ...own.cards]
          .flatMap(({ wire }) => stretchesOf(wire))
          .filter(
            (stretch) =>
              stretch.width * stretch.height > 0 || obstacles.some(({ box }) => overlap(stretch, box)),
          );
        expect(faults).toEqual([]);
      }
    }),
    { numRuns: 40 },
  );
});

test('the way between neighbours stays in their subnet', () => {
  const { subnets } = layOut(rangeOf([2, 3, 1]));
  const { box, cards } = subnets[1]!;
  const way = between(cards[0]!.wire, cards[1]!.wire);
  expect(way).toHaveLength(4);
  expect(stretchesOf(way).every((stretch) => holds(box, stretch))).toBe(true);
});

test.each([[[5, 9, 17, 6, 3, 1]], [[40, 1]], [[10, 10, 10, 10, 1]]])(
  'forty systems, as %j, can be read on a laptop without zooming in',
  (counts) => {
    const { width, height } = layOut(rangeOf(counts)).bounds;
    expect(Math.min(960 / width, 640 / height)).toBeGreaterThan(0.7);
  },
);

export interface Point {
  x: number;
  y: number;
}

/** A line of horizontal and vertical stretches. */
export type Wire = Point[];

const CORNER = 10;

const inLine = (...points: Point[]) =>
  (['x', 'y'] as const).some((axis) => new Set(points.map((point) => point[axis])).size === 1);

/** Keeps only the corners, which also takes out any stretch that is walked there and back. */
export function straighten(wire: Wire) {
  const corners: Wire = [];
  for (const point of wire) {
    while (corners.length > 1 && inLine(...corners.slice(-2), point)) corners.pop();
    const last = corners.at(-1);
    if (last?.x !== point.x || last.y !== point.y) corners.push(point);
  }
  return corners;
}

/** All wires start at the router and form a tree, so the way between two ends is up one and down the other. */
export const between = (from: Wire, to: Wire) => straighten([...from.toReversed(), ...to]);

function toward(from: Point, to: Point) {
  const step = (distance: number) => Math.sign(distance) * Math.min(CORNER, Math.abs(distance) / 2);
  return `${from.x + step(to.x - from.x)} ${from.y + step(to.y - from.y)}`;
}

/** As SVG path data, with round corners. */
export const pathOf = (wire: Wire) =>
  wire
    .map((point, index) => {
      const [before, after] = [wire[index - 1], wire[index + 1]];
      if (!before || !after) return `${before ? 'L' : 'M'}${point.x} ${point.y}`;
      return `L${toward(point, before)}Q${point.x} ${point.y} ${toward(point, after)}`;
    })
    .join('');

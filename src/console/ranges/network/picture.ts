import type { Box } from './layout.ts';

const MARGIN = 32;
const MAX_PIXELS_A_SIDE = 8192;

/** The whole diagram as a PNG, in the current theme, however the canvas is panned and zoomed. */
export async function pictureOf(canvas: HTMLElement | null, bounds: Box) {
  const drawing = canvas?.querySelector<HTMLElement>('.react-flow__viewport');
  if (!canvas || !drawing) throw new Error('The diagram is not on screen');

  const { toBlob } = await import('html-to-image');
  const [width, height] = [bounds.width + 2 * MARGIN, bounds.height + 2 * MARGIN];
  const picture = await toBlob(drawing, {
    width,
    height,
    pixelRatio: Math.min(2, MAX_PIXELS_A_SIDE / Math.max(width, height)),
    backgroundColor: getComputedStyle(canvas).backgroundColor,
    style: {
      transform: `translate(${MARGIN - bounds.x}px, ${MARGIN - bounds.y}px)`,
      backgroundColor: 'transparent',
    },
  });
  if (!picture) throw new Error('The browser could not draw the picture');
  return picture;
}

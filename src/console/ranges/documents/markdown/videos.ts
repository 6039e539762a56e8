import type { Root } from 'mdast';
import { visit } from 'unist-util-visit';
import { PLAYERS } from '../../../../contract/ranges/documents/players.ts';

const FILE_TYPES = new Set(['source-mp4', 'source-ogg', 'source-avi']);

/** People paste a video's address where its id belongs. */
function idIn(source: string) {
  if (!/^https?:\/\//i.test(source) || !URL.canParse(source)) return source;
  const { searchParams, pathname } = new URL(source);
  const last = pathname.split('/').findLast(Boolean) ?? '';
  return searchParams.get('v') ?? last.replaceAll(/^id_|\.html$/g, '');
}

/** The player of a video site, or nothing if `type` is a kind of file. */
export function playerFor(type: string, source: string) {
  const player = PLAYERS.get(type);
  return player && { site: player[0], url: player[1] + idIn(source).replaceAll(/[^\w-]/g, '') };
}

/** Turns `@[youtube](id)`, which Markdown reads as an at sign and a link, into a `video` element. */
export const remarkVideos = () => (tree: Root) =>
  visit(tree, 'link', (link, index = 0, parent) => {
    const before = parent?.children[index - 1];
    const [label, ...more] = link.children;
    if (before?.type !== 'text' || !before.value.endsWith('@') || label?.type !== 'text' || more.length > 0)
      return;
    const type = label.value.trim().toLowerCase();
    if (!PLAYERS.has(type) && !FILE_TYPES.has(type)) return;
    before.value = before.value.slice(0, -1);
    link.data = { hName: 'video', hProperties: { itemType: [type], src: link.url }, hChildren: [] };
  });

import { groups, type ManualPage, type Section } from './contents.ts';

const EXCERPT_LENGTH = 180;

/** A page's opening, or one of its sections. */
interface Passage {
  page: ManualPage;
  section?: Section;
  text: string;
}

const withoutMarkup = (markdown: string) =>
  markdown
    .replaceAll(/!?\[([^\]]*)\]\([^)]*\)/g, '$1')
    .replaceAll(/^```.*|^[|:-]+$|^- |\*\*|`/gm, '')
    .replaceAll(/\s*\|[\s|]*/g, ' · ')
    .replaceAll(/\s+/g, ' ')
    .replaceAll(/^[ ·]+|[ ·]+$/g, '');

function passagesOf(page: ManualPage) {
  const lines = page.body.split('\n');
  return [undefined, ...page.sections].map((section, index): Passage => {
    const next = page.sections[index];
    return {
      page,
      section,
      text: withoutMarkup(lines.slice(section?.line, next && next.line - 1).join('\n')),
    };
  });
}

export const passages = groups.flatMap(({ pages }) => pages.flatMap(passagesOf));

function excerptOf(text: string, word: string) {
  const start = text.lastIndexOf(' ', text.toLowerCase().indexOf(word) - EXCERPT_LENGTH / 3) + 1;
  const end = text.indexOf(' ', start + EXCERPT_LENGTH);
  return `${start > 0 ? '…' : ''}${end === -1 ? text.slice(start) : `${text.slice(start, end)}…`}`;
}

/** The passages that hold every word. Those with more of them in their own heading come first. */
export function searchManual(words: string[]) {
  const held = (text: string) => words.filter((word) => text.toLowerCase().includes(word));
  return passages
    .flatMap((passage) => {
      const { page, section, text } = passage;
      const heading = section?.heading ?? page.title;
      if (held(`${page.title} ${heading} ${text}`).length < words.length) return [];
      return { ...passage, rank: held(heading).length, excerpt: excerptOf(text, held(text)[0] ?? '') };
    })
    .toSorted((a, b) => b.rank - a.rank);
}

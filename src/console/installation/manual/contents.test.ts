import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { packagePath } from '../../../os/package-root.ts';
import { groups, pages, targetOf } from './contents.ts';
import { searchManual } from './search.ts';

const docs = packagePath('docs');

test('every page of docs/ is in the contents once', () => {
  const listed = groups.flatMap((group) => group.pages.map(({ name }) => `${name}.md`));
  expect(listed.toSorted()).toEqual(
    readdirSync(docs)
      .filter((name) => name.endsWith('.md'))
      .toSorted(),
  );
});

test('every link and picture leads somewhere', () => {
  const links = pages.flatMap((from) =>
    Array.from(
      from.body.replaceAll(/```[^]*?```|`[^`\n]*`/g, '').matchAll(/\]\(([^)]+)\)/g),
      ([, address]) => ({ from, address: address! }),
    ),
  );
  const broken = links.filter(({ from, address }) => {
    const { page, anchor, url } = targetOf(address, from);
    if (page) return anchor && !page.sections.some((section) => section.anchor === anchor);
    return !url && !(address.startsWith('../') && existsSync(join(docs, address.split('#')[0]!)));
  });
  expect(links.length).toBeGreaterThan(50);
  expect(broken.map(({ from, address }) => `${from.name}.md: ${address}`)).toEqual([]);
});

test('a search wants every word, and puts headings first', () => {
  const found = (...words: string[]) =>
    searchManual(words).map(({ page, section }) => `${page.name}#${section?.anchor}`);
  expect(found('ludus')[0]).toBe('imports#ludus');
  expect(found('ludus', 'wireguard')).toEqual(['imports#ludus']);
  expect(searchManual(['wireguard'])[0]?.excerpt).toMatch(/^….* wireguard is the admin VPN\. .*…$/);
});

// The manual: `docs/`, built into the console. It is large, so only its own pages import it without `import()`.

const texts = import.meta.glob<string>('../../../../docs/*.md', {
  query: '?raw',
  import: 'default',
  eager: true,
});

const files = import.meta.glob<string>('../../../../docs/{images,schemas}/*', {
  query: '?url',
  import: 'default',
  eager: true,
});

/** Pages by their file's name, in reading order. One that is not here comes last under Reference. */
const GROUPS = {
  'Run an event': ['events', 'team-ranges', 'scoring', 'checks', 'scenarios', 'imports', 'terminals'],
  'Build a lab': [
    'ranges',
    'network-diagram',
    'vpn',
    'desktops',
    'apps',
    'documents',
    'templates',
    'playbooks',
    'virtual-machines',
    'range-files',
    'bundles',
  ],
  Operate: ['hosting', 'operating', 'monitoring', 'backup', 'people', 'sign-in', 'single-sign-on'],
  AWS: ['aws', 'aws-provider'],
  Security: ['security'],
  Reference: ['cli', 'settings', 'performance'],
  Contributing: ['contributing', 'architecture', 'console'],
};

export interface Section {
  heading: string;
  anchor: string;
  /** Its heading's line in the page's `body`, from 1. */
  line: number;
  /** 2 or more. */
  depth: number;
}

export interface ManualPage {
  name: string;
  title: string;
  /** Markdown, without the title. */
  body: string;
  sections: Section[];
}

/** As GitHub makes them, so that one link works there and here. */
const anchorOf = (heading: string) =>
  heading
    .toLowerCase()
    .replaceAll(/[^\p{L}\p{N} _-]/gu, '')
    .replaceAll(' ', '-');

function* sectionsOf(body: string): Generator<Section> {
  let inCode = false;
  for (const [index, line] of body.split('\n').entries()) {
    if (line.startsWith('```')) inCode = !inCode;
    const [, marks, heading] = /^(#{2,}) (.+)/.exec(line) ?? [];
    if (!inCode && marks && heading)
      yield {
        heading: heading.replaceAll('`', ''),
        anchor: anchorOf(heading),
        line: index + 1,
        depth: marks.length,
      };
  }
}

const inDocs = (path: string) => path.slice(path.indexOf('docs/') + 'docs/'.length);

export const pages = Object.entries(texts).map(([path, text]): ManualPage => {
  const [first = '', ...rest] = text.split(/\r?\n/);
  const body = rest.join('\n');
  return {
    name: inDocs(path).replace(/\.md$/, ''),
    title: first.replace(/^# /, ''),
    body,
    sections: [...sectionsOf(body)],
  };
});

export const pageNamed = (name: string) => pages.find((page) => page.name === name);

const placed = new Set(Object.values(GROUPS).flat());

export const groups = Object.entries(GROUPS)
  .map(([title, names]) => ({
    title,
    pages: [
      ...names.flatMap((name) => pageNamed(name) ?? []),
      ...pages.filter(({ name }) => title === 'Reference' && !placed.has(name)),
    ],
  }))
  .filter((group) => group.pages.length > 0);

const fileUrls = new Map(Object.entries(files).map(([path, url]) => [inDocs(path), url]));

/** Where a page's link or picture leads here. The rest of the repository is not served. */
export function targetOf(address: string, from: ManualPage) {
  if (/^https?:/.test(address)) return { url: address };
  const [path = '', anchor] = address.split('#');
  const page = path === '' ? from : pageNamed(path.replace(/\.md$/, ''));
  return page ? { page, anchor } : { url: fileUrls.get(path) };
}

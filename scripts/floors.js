// Holds the server and the console to the shape that docs/architecture.md draws. `npm run lint` runs it.
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { root } from './steps.js';

const WINGS = [
  ['people', 'hosts'],
  ['ranges'],
  ['connect', 'library'],
  ['exercises'],
  ['exchange', 'installation'],
];

/** From the ground up. What lies beside the wings fits them together, and stands above them all. */
const FLOORS = {
  'src/server': [['platform'], ...WINGS],
  'src/console': [['ui'], ['api'], ...WINGS, ['pages', 'api-docs']],
};

const ON_TOP = /^(app\/|routes\/|[^/]+$)/;

const IMPORT = /(?:from|import\(?) ?'(\.[^']+)'/g;
const WRITE =
  /\b(?:insertInto\(|updateTable\(|deleteFrom\(|updateRow\(\s*[\w.]+,)\s*'(\w+)|\b(?:insert into|delete from) (\w+)|\bupdate (\w+) set\b/g;

function sourcesIn(folder) {
  const paths = readdirSync(join(root, folder), { recursive: true }).filter((path) =>
    /(?<!\.test|\.gen)\.tsx?$/.test(path),
  );
  return paths.map((path) => {
    const text = readFileSync(join(root, folder, path), 'utf8');
    const imports = [...text.matchAll(IMPORT)].map(([, target]) => join(dirname(path), target));
    return { path, text, imports: imports.filter((target) => !target.startsWith('..')) };
  });
}

const wingOf = (path) => path.split('/')[0];

/** A wing's own files, such as `services.ts`, belong to all its folders. */
const folderOf = (path) => (path.split('/').length > 2 ? path.split('/', 2).join('/') : undefined);

function* upwardImports(sources, floors) {
  const floorOf = (path) =>
    ON_TOP.test(path) ? floors.length : floors.findIndex((wings) => wings.includes(wingOf(path)));
  for (const { path, imports } of sources) {
    if (floorOf(path) === -1) yield `${path} is in no wing`;
    if (ON_TOP.test(path)) continue;
    for (const target of imports)
      if (wingOf(target) !== wingOf(path) && floorOf(target) >= floorOf(path))
        yield `${path} imports ${target}, which is not on a lower floor`;
  }
}

function* folderCycles(sources) {
  const needs = new Map();
  for (const { path, imports } of sources)
    for (const target of imports) {
      const [from, to] = [folderOf(path), folderOf(target)];
      if (from && to && from !== to) needs.set(from, (needs.get(from) ?? new Set()).add(to));
    }
  const done = new Set();
  function* visit(folder, trail) {
    if (trail.includes(folder))
      yield `these folders import each other: ${[...trail.slice(trail.indexOf(folder)), folder].join(' > ')}`;
    if (trail.includes(folder) || done.has(folder)) return;
    for (const next of needs.get(folder) ?? []) yield* visit(next, [...trail, folder]);
    done.add(folder);
  }
  for (const folder of needs.keys()) yield* visit(folder, []);
}

function* sharedTables(sources) {
  const writers = new Map();
  for (const { path, text } of sources.filter((source) => !source.path.startsWith('platform/database/')))
    for (const match of text.matchAll(WRITE)) {
      const table = match.slice(1).find(Boolean).replaceAll('_', '').toLowerCase();
      const first = writers.get(table) ?? path;
      writers.set(table, first);
      if (wingOf(first) !== wingOf(path))
        yield `${first} and ${path} both write ${table}, which only one wing may`;
    }
}

for (const [folder, floors] of Object.entries(FLOORS)) {
  const sources = sourcesIn(folder);
  for (const fault of [
    ...upwardImports(sources, floors),
    ...folderCycles(sources),
    ...sharedTables(sources),
  ]) {
    console.error(`${folder}: ${fault}`);
    process.exitCode = 1;
  }
}

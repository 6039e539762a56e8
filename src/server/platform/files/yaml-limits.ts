// How much YAML a user may send, checked before the library spends time or memory on it.
import { CST, isAlias, isCollection, isNode, isPair, isScalar, Lexer } from 'yaml';
import { MEGABYTE } from '../../../contract/units.ts';

export const YAML_LIMITS = { bytes: 4 * MEGABYTE, tokens: 250_000, depth: 32, aliases: 1000 };

export const TOO_DEEP = `It is nested more than ${YAML_LIMITS.depth} deep`;

/** Counted before anything is built, since building takes time and stack in proportion. */
export function sizeProblem(text: string) {
  const seen = { tokens: 0, depth: 0, aliases: 0 };
  let inScalar = false;
  for (const token of new Lexer().lex(text)) {
    const type = inScalar ? null : CST.tokenType(token);
    inScalar = token === CST.SCALAR;
    seen.tokens += 1;
    if (type === 'flow-map-start' || type === 'flow-seq-start') seen.depth += 1;
    if (type === 'flow-map-end' || type === 'flow-seq-end') seen.depth -= 1;
    if (type === 'alias') seen.aliases += 1;
    if (seen.tokens > YAML_LIMITS.tokens) return `It has more than ${YAML_LIMITS.tokens} words and signs`;
    if (seen.depth > YAML_LIMITS.depth) return TOO_DEEP;
    if (seen.aliases > YAML_LIMITS.aliases) return `It has more than ${YAML_LIMITS.aliases} aliases`;
  }
  return undefined;
}

/**
 * What an alias may not do: make the data deep, endless, or larger than a file may be. It is worked out before any is
 * expanded, since a merge copies all that it names.
 */
export function expansionProblem(root: unknown) {
  const ENDLESS = { nodes: 0, characters: 0, depth: Infinity };
  const anchored = new Map<string, typeof ENDLESS>();

  function sizeOf(node: unknown): typeof ENDLESS {
    const size = { nodes: 1, characters: 0, depth: 0 };
    if (isAlias(node)) return anchored.get(node.source) ?? size;
    if (isScalar(node)) size.characters = node.source?.length ?? 0;
    const anchor = isNode(node) ? node.anchor : undefined;
    // This is what an alias inside the node finds. A later anchor of the same name takes its place.
    const known = { ...ENDLESS };
    if (anchor) anchored.set(anchor, known);
    for (const item of isCollection(node) ? node.items : []) {
      for (const child of (isPair(item) ? [item.key, item.value] : [item]).map(sizeOf)) {
        size.nodes += child.nodes;
        size.characters += child.characters;
        size.depth = Math.max(size.depth, child.depth + 1);
      }
    }
    return Object.assign(known, size);
  }

  const { nodes, characters, depth } = sizeOf(root);
  if (depth > YAML_LIMITS.depth) return TOO_DEEP;
  return nodes > YAML_LIMITS.tokens || characters > YAML_LIMITS.bytes
    ? 'Its aliases make it too large'
    : undefined;
}

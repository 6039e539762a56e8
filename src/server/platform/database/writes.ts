import { type KyselyPlugin, type QueryId, type RootOperationNode, TableNode, UpdateQueryNode } from 'kysely';
import type { Tx } from './database.ts';
import type { Tables } from './tables.ts';

/** The database counts no rows for a write inside a `with` or a function, so these are taken to have written. */
const mayWriteUncounted = (node: RootOperationNode) =>
  node.kind === 'RawNode' || ('with' in node && node.with);

const updates = (node: RootOperationNode, table: string) =>
  UpdateQueryNode.is(node) &&
  node.table &&
  TableNode.is(node.table) &&
  node.table.table.identifier.name === table;

/** The same transaction, and whether it has written a row since. Updates of `compared` are left to the caller. */
export function watchWrites(tx: Tx, compared: keyof Tables) {
  const leftToCaller = new WeakSet<QueryId>();
  let wrote = false;
  const plugin: KyselyPlugin = {
    transformQuery({ node, queryId }) {
      if (mayWriteUncounted(node)) wrote = true;
      if (updates(node, compared)) leftToCaller.add(queryId);
      return node;
    },
    transformResult({ result, queryId }) {
      if (result.numAffectedRows && !leftToCaller.has(queryId)) wrote = true;
      return Promise.resolve(result);
    },
  };
  return { tx: tx.withPlugin(plugin), hasWritten: () => wrote };
}

import type { Plan } from '../query/plan.js';
import { type Explanation, explanation } from '../query/results.js';
import { allReady } from '../reactive/feed.js';
import { hold, prepareNow } from '../reactive/scheduler.js';
import { popcount } from '../sets/bits.js';
import { type Graph, Lease } from './graph.js';
import type { Node } from './node.js';
import { OperatorNode } from './operator-node.js';
import { RowsNode } from './rows-node.js';

function liveCount({ set, engine, isOff }: Node): number {
  const { live, wordCount, size } = engine.catalog.store;
  if (isOff) return size;
  let count = 0;
  for (let word = 0; word < wordCount; word++) count += popcount(set.bits[word] & live[word]);
  return count;
}

function describe(node: Node, described: Map<Node, Explanation>): Explanation {
  if (described.has(node)) return described.get(node)!;
  const isReady = allReady(node.feeds);
  if (isReady) node.pull();
  // Every node reads the table's rows, and a filter its siblings; the tree shows only what the query says.
  const shown =
    node instanceof OperatorNode
      ? node.operands
      : node.children.filter((child) => !(child instanceof RowsNode) && node.kind !== 'filter');
  const isBare = node.kind === 'intersection' && shown.length === 0;
  const description = explanation({
    id: node.id,
    kind: isBare ? 'table' : node.kind,
    columns: node.columns,
    state: !isReady ? 'pending' : node.isOff ? 'off' : 'on',
    size: isReady ? liveCount(node) : null,
    runs: node.runs,
    children: shown.map((child) => describe(child, described)),
  });
  described.set(node, description);
  return description;
}

/** Describes a plan's nodes, bringing them up to date. Those that nobody subscribes to last only for the call. */
export function explain(graph: Graph, plan: Plan): Explanation {
  const lease = new Lease();
  return hold(() => {
    try {
      prepareNow();
      return describe(graph.result(lease, plan), new Map());
    } finally {
      lease.release();
    }
  });
}

import type { Engine } from '../match/matcher.js';
import { keyOf, windowKey } from '../query/keys.js';
import { isWindowed, type Plan } from '../query/plan.js';
import { conjunctsOf, holdsFilter, isFilter, type Term } from '../query/term.js';
import { FilterNode } from './filter-node.js';
import { IntersectionNode } from './intersection-node.js';
import { LeafNode } from './leaf-node.js';
import type { Node } from './node.js';
import { OperatorNode } from './operator-node.js';
import { RelatedNode } from './related-node.js';
import { RowsNode } from './rows-node.js';
import { WindowNode } from './window-node.js';

export interface GraphEngine extends Engine {
  readonly graph: Graph;
}

/** Holds on to nodes. Letting go of a node's last lease closes it. */
export class Lease {
  private readonly releases: (() => void)[] = [];

  onRelease(release: () => void): void {
    this.releases.push(release);
  }

  release(): void {
    while (this.releases.length > 0) this.releases.pop()!();
  }
}

function keyOfNodes(kind: string, nodes: readonly Node[]): string {
  return `${kind}:${nodes
    .map((node) => node.id)
    .sort((a, b) => a - b)
    .join()}`;
}

/** One table's live nodes. Equal sub-queries get the same one. Call it within a hold. */
export class Graph {
  private readonly engine: Engine;
  private readonly entries = new Map<string, { node: Node; leases: number }>();

  constructor(engine: Engine) {
    this.engine = engine;
  }

  /** Call it in the prepare phase after a write. */
  markRows(): void {
    this.entries.get('rows')?.node.mark();
  }

  rows(lease: Lease): Node {
    return this.share(lease, 'rows', () => new RowsNode(this.engine));
  }

  /** The node of a plan's result. With `ordered` it is a window whenever the plan has an order. */
  result(lease: Lease, plan: Plan, ordered = false): IntersectionNode | WindowNode {
    const matches = this.intersection(lease, this.conjuncts(lease, plan.terms, []));
    if (!isWindowed(plan) && !(ordered && plan.order.length > 0)) return matches;
    return this.share(
      lease,
      `window:${matches.id}:${windowKey(plan)}`,
      () => new WindowNode(this.engine, matches, plan),
    );
  }

  /** `guard` holds the nodes that a filter function within the term may rely on. */
  private node(lease: Lease, term: Term, guard: readonly Node[]): Node {
    const { engine } = this;
    const rows = this.rows(lease);
    switch (term.op) {
      case 'all':
        return rows;
      case 'and':
        return this.intersection(lease, this.conjuncts(lease, term.of, guard));
      case 'or':
      case 'not': {
        const operands = [...new Set(term.of.map((operand) => this.node(lease, operand, guard)))];
        return this.share(
          lease,
          keyOfNodes(term.op, operands),
          () => new OperatorNode(engine, rows, term.op, operands),
        );
      }
      case 'related': {
        const target = (term.target.backend as GraphEngine).graph.result(lease, term.target);
        return this.share(
          lease,
          `related:${target.id}:${term.column}`,
          () => new RelatedNode(engine, rows, term.column, target),
        );
      }
      default: {
        if (!isFilter(term)) return this.share(lease, keyOf(term), () => new LeafNode(engine, rows, term));
        const seen = this.intersection(lease, guard);
        return this.share(lease, `${seen.id}:${keyOf(term)}`, () => new FilterNode(engine, seen, term));
      }
    }
  }

  /** Terms with filter functions come last, each guarded by all before it. */
  private conjuncts(lease: Lease, chain: readonly Term[], guard: readonly Node[]): Node[] {
    const terms = chain.flatMap(conjunctsOf);
    const nodes = terms.filter((term) => !holdsFilter(term)).map((term) => this.node(lease, term, []));
    for (const term of terms.filter(holdsFilter)) nodes.push(this.node(lease, term, [...guard, ...nodes]));
    return nodes;
  }

  private intersection(lease: Lease, nodes: readonly Node[]): IntersectionNode {
    const rows = this.rows(lease);
    const operands = [...new Set(nodes)];
    return this.share(
      lease,
      keyOfNodes('and', operands),
      () => new IntersectionNode(this.engine, rows, operands),
    );
  }

  private share<N extends Node>(lease: Lease, key: string, create: () => N): N {
    const entry = this.entries.get(key) ?? { node: create(), leases: 0 };
    this.entries.set(key, entry);
    entry.leases++;
    lease.onRelease(() => {
      if (--entry.leases > 0) return;
      this.entries.delete(key);
      entry.node.close();
    });
    return entry.node as N;
  }
}

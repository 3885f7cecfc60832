import type { Diff, RowSet } from '../query/results.js';
import { equal } from '../schema/values.js';
import { isNode, refuse } from './arguments.js';
import { EditFinder } from './edits.js';
import { RowNodes } from './row-nodes.js';

export interface ListRenderer<Row, Item extends ChildNode = ChildNode, Key = unknown> {
  /** Makes the node of a row that has entered the result. */
  create(row: Row, key: Key): Item;
  /** Brings a node up to date with its row. Without it, the node of a changed row is made anew. */
  update?(node: Item, row: Row, key: Key): void;
}

interface Entry {
  readonly node: ChildNode;
  /** A copy, since the rows of `indexRows` are the caller's to change. */
  readonly row: object;
}

/** What a parent shows. It outlives a renderer, so that the next one clears what the last has drawn. */
export class DrawnList {
  /** The renderer whose last diff was drawn in full. */
  private owner: ListRenderer<object> | undefined;
  private entries = new Map<unknown, Entry>();
  private readonly finder = new EditFinder();
  private readonly nodes: RowNodes;

  constructor(parent: ParentNode) {
    this.nodes = new RowNodes(parent);
  }

  draw(diff: Diff<object>, renderer: ListRenderer<object>): void {
    const isOwn = this.owner === renderer;
    // If the renderer throws, the next diff starts afresh.
    this.owner = undefined;
    const edits = this.finder.editsOf(diff);
    const isFollowed = isOwn && !diff.reset && this.follow(diff, renderer);
    if (isFollowed && edits) this.nodes.edit(edits, this.nodesOf(edits.keys)!);
    else if (!isFollowed || !this.show(diff.current)) {
      this.restart(diff.current, renderer, isOwn ? this.entries : new Map());
      this.show(diff.current);
    }
    this.owner = renderer;
  }

  /** Applies a diff to the entries. False if it does not lead on from them, as when an operator dropped one. */
  private follow({ added, removed, updated }: Diff<object>, renderer: ListRenderer<object>): boolean {
    const { entries } = this;
    for (const key of removed.keys()) if (!entries.delete(idOf(key))) return false;
    for (const [key, row] of keyed(updated)) {
      const node = entries.get(idOf(key))?.node;
      if (!node) return false;
      renderer.update?.(node, row, key);
      entries.set(idOf(key), renderer.update ? { node, row: { ...row } } : created(renderer, row, key));
    }
    for (const [key, row] of keyed(added)) entries.set(idOf(key), created(renderer, row, key));
    return true;
  }

  /** After a restart a key may name another row, so only the nodes of equal rows are kept. */
  private restart(rows: RowSet<object>, renderer: ListRenderer<object>, known: Map<unknown, Entry>): void {
    this.entries = new Map();
    this.nodes.forgetStrays();
    for (const [key, row] of keyed(rows)) {
      const entry = known.get(idOf(key));
      this.entries.set(
        idOf(key),
        entry && equal(entry.row, { ...row }) ? entry : created(renderer, row, key),
      );
    }
  }

  /** Puts the entries' nodes in the order of `rows`. False, with the page untouched, if they are of other rows. */
  private show(rows: RowSet<object>): boolean {
    const nodes = this.entries.size === rows.size ? this.nodesOf(rows.keys()) : undefined;
    if (nodes) this.nodes.replace(nodes);
    return nodes !== undefined;
  }

  private nodesOf(keys: Iterable<unknown>): ChildNode[] | undefined {
    const nodes = Array.from(keys, (key) => this.entries.get(idOf(key))?.node);
    return nodes.every((node) => node !== undefined) ? nodes : undefined;
  }
}

/** Equal dates are different objects. */
function idOf(key: unknown): unknown {
  return key instanceof Date ? key.getTime() : key;
}

function* keyed(rows: RowSet<object>): Iterable<[key: unknown, row: object]> {
  const keys = rows.keys()[Symbol.iterator]();
  for (const row of rows) yield [keys.next().value, row];
}

function created(renderer: ListRenderer<object>, row: object, key: unknown): Entry {
  const node = renderer.create(row, key);
  if (!isNode(node) || node.nodeType === node.DOCUMENT_FRAGMENT_NODE) {
    refuse('renderList', 'create to return one element or text node', node);
  }
  return { node, row: { ...row } };
}

import type { NextObserver } from 'rxjs';
import type { Diff, RowSet } from '../query/results.js';
import { equal } from '../schema/values.js';
import { arrange } from './arrange.js';
import { isNode, refuse } from './watch.js';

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
class DrawnList {
  /** The renderer whose last diff was drawn in full. */
  private owner: ListRenderer<object> | undefined;
  private entries = new Map<unknown, Entry>();
  private nodes: ChildNode[] = [];
  private readonly parent: ParentNode;

  constructor(parent: ParentNode) {
    this.parent = parent;
  }

  draw(diff: Diff<object>, renderer: ListRenderer<object>): void {
    const isOwn = this.owner === renderer;
    // If the renderer throws, the next diff starts afresh.
    this.owner = undefined;
    const ids = Array.from(diff.current.keys(), idOf);
    if (!isOwn || diff.reset || !this.follow(diff, renderer) || !this.show(ids)) {
      this.restart(diff.current, renderer, isOwn ? this.entries : new Map());
      this.show(ids);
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
    this.nodes = this.nodes.filter((node) => node.parentNode === this.parent);
    for (const [key, row] of keyed(rows)) {
      const entry = known.get(idOf(key));
      this.entries.set(
        idOf(key),
        entry && equal(entry.row, { ...row }) ? entry : created(renderer, row, key),
      );
    }
  }

  /** Puts the entries' nodes in the order of `ids`. False, with the page untouched, if one has no entry. */
  private show(ids: unknown[]): boolean {
    const { entries, nodes: before } = this;
    const after = ids.map((id) => entries.get(id)?.node);
    if (entries.size !== ids.length || !after.every((node) => node !== undefined)) return false;
    let [start, kept] = [0, 0];
    const most = Math.min(before.length, after.length);
    while (start < most && before[start] === after[start]) start++;
    while (start + kept < most && before.at(-1 - kept) === after.at(-1 - kept)) kept++;
    const end = kept > 0 ? before.at(-kept)! : (before.at(-1)?.nextSibling ?? null);
    arrange(
      this.parent,
      before.slice(start, before.length - kept),
      after.slice(start, after.length - kept),
      end,
    );
    this.nodes = after;
    return true;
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

const lists = new WeakMap<ParentNode, DrawnList>();

/**
 * An observer of `changes$()` that keeps one node per row in `parent`, in order. It touches only the nodes of
 * rows that came, went, changed or moved, and leaves other children alone.
 *
 * @example
 * page.changes$().subscribe(renderList(list, {
 *   create: (flight) => Object.assign(document.createElement('li'), { textContent: flight.route }),
 *   update: (item, flight) => (item.textContent = flight.route),
 * }));
 */
export function renderList<Row, Item extends ChildNode, Key = unknown>(
  parent: ParentNode,
  renderer: ListRenderer<Row, Item, Key>,
): NextObserver<Diff<Row, Key>> {
  if (!isNode(parent)) refuse('renderList', 'a parent element', parent);
  if (typeof renderer?.create !== 'function') refuse('renderList', '{ create, update }', renderer);
  const list = lists.get(parent) ?? new DrawnList(parent);
  lists.set(parent, list);
  return {
    next(diff) {
      if (!diff?.current) refuse('renderList', 'the diffs of changes$()', diff);
      list.draw(diff as unknown as Diff<object>, renderer as unknown as ListRenderer<object>);
    },
  };
}

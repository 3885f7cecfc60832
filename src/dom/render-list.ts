import type { NextObserver } from 'rxjs';
import type { Diff } from '../query/results.js';
import { isNode, refuse } from './arguments.js';
import { DrawnList, type ListRenderer } from './drawn-list.js';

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

import { defer, map, merge, type Observable } from 'rxjs';
import { isNode, type ParseOption, parserOf, refuse } from './arguments.js';
import { EDITS, events, mutations, rootsOf, watch } from './watch.js';

/** An element that holds the boxes, a list of boxes, or one box. */
export type CheckboxGroup = ParentNode | Iterable<Node> | ArrayLike<Node>;

const BOX = 'input[type="checkbox"], input[type="radio"]';
const EXPECTED = 'a container or a list of checkboxes or radio buttons';

function isBox(node: unknown): node is HTMLInputElement {
  return (node as Partial<Element> | null)?.matches?.(BOX) === true;
}

interface Boxes {
  /** Nodes from which to find the trees that hold the boxes. */
  readonly anchors: readonly Node[];
  /** Where boxes may come, go and change. */
  readonly scopes: readonly Node[];
  readonly list: () => HTMLInputElement[];
}

function boxesIn(container: ParentNode): Boxes {
  return {
    anchors: [container],
    scopes: [container],
    list: () => [...container.querySelectorAll<HTMLInputElement>(BOX)],
  };
}

function boxesOf(collection: Iterable<Node> | ArrayLike<Node>): Boxes {
  const members = Array.from(collection);
  // A live collection that is still empty does not tell its document.
  const anchors = members.length > 0 ? members : [document];
  const shown = new WeakSet<Node>();
  // A box that has left the page can no longer be unticked.
  const isPresent = (box: Node): boolean => (box.isConnected ? Boolean(shown.add(box)) : !shown.has(box));
  return {
    anchors,
    scopes: rootsOf(anchors),
    list: () => Array.from(collection).filter(isBox).filter(isPresent),
  };
}

function finderOf(group: CheckboxGroup): () => Boxes {
  if (isNode(group) && 'querySelectorAll' in group && group.nodeName !== 'INPUT') return () => boxesIn(group);
  if (typeof group !== 'object' || group === null) refuse('fromCheckboxes', EXPECTED, group);
  // Only what has a length can be read again: an iterator is spent after once.
  const list = isNode(group) ? [group] : 'length' in group ? group : Symbol.iterator in group && [...group];
  if (!list) refuse('fromCheckboxes', EXPECTED, group);
  for (const member of Array.from(list)) if (!isBox(member)) refuse('fromCheckboxes', EXPECTED, member);
  return () => boxesOf(list);
}

/**
 * The values of the ticked checkboxes or the chosen radio button, or `null` if there is none. A radio button
 * with an empty value means "any". `parse` turns a value into a number or boolean category.
 *
 * @example
 * flights.category('origin', fromCheckboxes(origins)).category('stops', fromCheckboxes(stops, { parse: Number }));
 */
export function fromCheckboxes<T extends string = string>(group: CheckboxGroup): Observable<T[] | null>;
export function fromCheckboxes<T>(
  group: CheckboxGroup,
  options: { readonly parse: (value: string) => T },
): Observable<T[] | null>;
export function fromCheckboxes(
  group: CheckboxGroup,
  options: ParseOption = {},
): Observable<unknown[] | null> {
  const find = finderOf(group);
  const parse = parserOf('fromCheckboxes', options);
  return defer(() => {
    const { anchors, scopes, list } = find();
    const hints = merge(
      events(scopes, EDITS, { capture: true }),
      // A radio button elsewhere, or the handler of a "select all" box, changes boxes without an event on them.
      events(rootsOf(anchors), ['change']),
      mutations(scopes, ['checked', 'value']),
    );
    return watch(anchors, hints, () =>
      list()
        .filter(({ checked, type, value }) => checked && (type === 'checkbox' || value !== ''))
        .map(({ value }) => value),
    );
  }).pipe(map((values) => (values.length > 0 ? values.map(parse) : null)));
}

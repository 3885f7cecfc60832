import type { SortedIndex } from '../indexes/sorted-index.js';
import type { Spanned } from './matcher.js';
import type { Slots } from '../sets/bits.js';
import type { Ordering } from '../storage/ordering.js';
import type { Store } from '../storage/store.js';

/** Whether a sorted index of the first key's column has the order's own sequence. */
export function isWalkable(ordering: Ordering): boolean {
  return ordering.keys.length > 0 && ordering.keys[0].field.isNumeric;
}

/**
 * The first `count` members in order, found by walking the first key's index. It gives up, with `undefined`, once
 * that looks dearer than going through the members. `bounds` are predicates that all members are known to pass.
 */
export function walkIndex(
  store: Store,
  index: SortedIndex,
  ordering: Ordering,
  count: number,
  isMember: (slot: number) => boolean,
  bounds: readonly (Spanned | undefined)[],
): Slots | undefined {
  const { field, sign } = ordering.keys[0];
  const { order, covered, present } = index;
  let budget = 16 * count + (store.length >> 6) - (store.length - covered);
  if (budget < 0 || count > store.length >> 4) return undefined;

  let [from, to] = [0, covered];
  for (const bound of bounds) {
    if (bound?.field !== field) continue;
    const spans = bound.spans(index);
    from = Math.max(from, spans[0] ?? covered);
    to = Math.min(to, spans.at(-1) ?? 0);
  }

  const found: number[] = [];
  const end = Math.min(to, present);
  let last = NaN;
  for (let left = end - from, position = sign > 0 ? from : end - 1; left > 0; left--, position += sign) {
    // Rows that tie with the last one needed may still come before it.
    if (found.length >= count && index.valueAt(position) !== last) break;
    if (--budget < 0) return undefined;
    if (isMember(order[position]) && found.push(order[position]) === count) last = index.valueAt(position);
  }
  if (found.length < count) {
    if (to - present > budget) return undefined;
    for (let position = Math.max(from, present); position < to; position++) {
      if (isMember(order[position])) found.push(order[position]);
    }
  }
  for (let slot = covered; slot < store.length; slot++) if (isMember(slot)) found.push(slot);
  return ordering.first(new Int32Array(found), count);
}

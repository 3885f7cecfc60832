import type { SortedIndex } from '../indexes/sorted-index.js';
import { type Bits, has, type Slots } from '../sets/bits.js';
import { copyOf } from '../sets/pool.js';
import type { Matcher, Spanned } from './matcher.js';
import type { Ordering } from '../storage/ordering.js';
import type { Store } from '../storage/store.js';

/** Whether a sorted index of the first key's column has the order's own sequence. */
export function isWalkable(ordering: Ordering): boolean {
  return ordering.keys.length > 0 && ordering.keys[0].field.isNumeric;
}

/**
 * The first `count` matches within a set, in order, found by walking the first key's index. It gives up, with `undefined`, once
 * that looks dearer than going through the members. `bounds` are predicates that all members are known to pass.
 */
export function walkIndex(
  store: Store,
  index: SortedIndex,
  ordering: Ordering,
  count: number,
  within: Bits,
  matcher: Matcher,
  bounds: readonly (Spanned | undefined)[],
): Slots | undefined {
  const {
    field,
    sign,
    column: { vector },
  } = ordering.keys[0];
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

  const isMember = (slot: number): boolean => has(within, slot) && matcher.test(slot);
  const found: number[] = [];
  const end = Math.min(to, present);
  const beyond = sign > 0 ? Math.max(from, end) : Math.min(from, end) - 1;
  let position = sign > 0 ? from : end - 1;
  for (; position !== beyond && found.length < count; position += sign) {
    if (--budget < 0) return undefined;
    if (isMember(order[position])) found.push(order[position]);
  }
  if (found.length === count && count > 0) {
    // Rows that tie with the last one needed may come before it. Ties lie by slot, which is often all that decides.
    const last = index.valueAt(position - sign);
    const isBySlot = ordering.keys.length === 1 && store.lineage.isPlain;
    while (found.length > 0 && vector.get(found[found.length - 1]) === last) found.pop();
    for (
      let tie = index.startOf(last), ties = index.endOf(last);
      tie < ties && !(isBySlot && found.length === count);
      tie++
    ) {
      if (--budget < 0) return undefined;
      if (isMember(order[tie])) found.push(order[tie]);
    }
  }
  if (found.length < count) {
    if (to - present > budget) return undefined;
    for (let position = Math.max(from, present); position < to; position++) {
      if (isMember(order[position])) found.push(order[position]);
    }
  }
  for (let slot = covered; slot < store.length; slot++) if (isMember(slot)) found.push(slot);
  return ordering.first(copyOf(found), count);
}

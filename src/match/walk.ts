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
  bounds: readonly (Spanned | undefined)[] = [],
): Slots | undefined {
  const { field, sign } = ordering.keys[0];
  const { order, covered, present } = index;
  let budget = 16 * count + (store.length >> 6) - (store.length - covered);
  if (budget < 0 || count > store.length >> 4) return undefined;

  let from = 0;
  let to = covered;
  for (const bound of [matcher.spanned, ...bounds]) {
    if (bound?.field !== field) continue;
    const spans = bound.spans(index);
    from = Math.max(from, spans[0] ?? covered);
    to = Math.min(to, spans.at(-1) ?? 0);
  }
  // A test would wait for memory at each row.
  const isImplied = matcher.spanned?.field === field && matcher.spanned.spans(index).length === 2;

  const positions: number[] = [];
  /** Collects the matches from `first` towards `beyond` until there are `wanted`. Says whether the budget lasted. */
  const collect = (first: number, beyond: number, step: number, wanted: number): boolean => {
    const stop = first + step * Math.min(budget, Math.max(0, step * (beyond - first)));
    let position = first;
    for (; position !== stop && positions.length < wanted; position += step) {
      const slot = order[position];
      if (has(within, slot) && (isImplied || matcher.test(slot))) positions.push(position);
    }
    budget -= step * (position - first);
    return positions.length >= wanted || step * (beyond - position) <= 0;
  };

  const end = Math.min(to, present);
  if (!(sign > 0 ? collect(from, end, 1, count) : collect(end - 1, from - 1, -1, count))) return undefined;
  if (positions.length < count) {
    if (!collect(Math.max(from, present), to, 1, Infinity)) return undefined;
  } else if (count > 0) {
    // Rows that tie with the last one needed may come before it. Ties lie by slot, which is often all that decides.
    const last = index.valueAt(positions[count - 1]);
    const firstTie = index.startOf(last);
    const endOfTies = index.endOf(last);
    const isTie = (position: number): boolean => position >= firstTie && position < endOfTies;
    while (positions.length > 0 && isTie(positions[positions.length - 1])) positions.pop();
    const isBySlot = ordering.keys.length === 1 && store.lineage.isPlain;
    if (!collect(firstTie, endOfTies, 1, isBySlot ? count : Infinity)) return undefined;
  }
  const found = positions.map((position) => order[position]);
  for (let slot = covered; slot < store.length; slot++)
    if (has(within, slot) && matcher.test(slot)) found.push(slot);
  return ordering.first(copyOf(found), count);
}

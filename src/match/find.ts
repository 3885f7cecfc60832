import type { Catalog } from '../indexes/catalog.js';
import type { SortKey } from '../query/plan.js';
import { filterSlots } from '../sets/arrays.js';
import { type Bits, copyWords, has, lowestBit, NO_SLOTS, type Slots, slotsOf } from '../sets/bits.js';
import { borrow, copyOf, giveBack } from '../sets/pool.js';
import { SetOfBits, setOfSlots, type SlotSet } from '../sets/slot-set.js';
import { Ordering } from '../storage/ordering.js';
import type { Store } from '../storage/store.js';
import type { Matcher } from './matcher.js';
import { isWalkable, walkIndex } from './walk.js';

/* Finds the live rows that a matcher accepts, once, by the cheapest way that the question allows. */

/** Ascending, if an index knows them to be few. */
function findFew(store: Store, matcher: Matcher): Slots | undefined {
  const candidates = matcher.candidates?.(32 + (store.length >> 9));
  return candidates && filterSlots(candidates, (slot) => store.isLive(slot) && matcher.test(slot));
}

function withBits<T>(store: Store, matcher: Matcher, use: (bits: Bits, words: number) => T): T {
  const words = store.wordCount;
  const bits = borrow(words);
  copyWords(bits, store.live, 0, words);
  matcher.narrow(bits, 0, words);
  const result = use(bits, words);
  giveBack(bits);
  return result;
}

/** The set is only valid during `use`. */
export function withMatches<T>(store: Store, matcher: Matcher, use: (matches: SlotSet) => T): T {
  const few = findFew(store, matcher);
  return few
    ? use(setOfSlots(few))
    : withBits(store, matcher, (bits, words) => use(new SetOfBits(bits, words)));
}

/** In ascending slots. */
function findAll(store: Store, matcher: Matcher): Slots {
  return findFew(store, matcher) ?? withBits(store, matcher, (bits, words) => slotsOf(bits, 0, words));
}

/** The first `count` matches in insertion order, unless finding them takes more than a fraction of a scan. */
export function findEarly(
  store: Store,
  matcher: Matcher,
  count: number,
  members: Bits = store.live,
): Slots | undefined {
  const { lineage } = store;
  const lastWord = Math.min(store.wordCount, 32 + (store.wordCount >> 4));
  const found: number[] = [];
  if (count > lastWord * 32 && lastWord < store.wordCount) return undefined;

  if (lineage.isPlain && !matcher.isFilter) {
    const bits = borrow(lastWord);
    for (let from = 0, to = 0; from < lastWord && found.length < count; from = to) {
      to = Math.min(lastWord, from + 2 + (from >> 1) + Math.floor((count - found.length) / 32));
      copyWords(bits, members, from, to);
      matcher.narrow(bits, from, to);
      for (let word = from; word < to; word++) {
        for (let rest = bits[word]; rest !== 0 && found.length < count; rest &= rest - 1)
          found.push((word << 5) + lowestBit(rest));
      }
    }
    giveBack(bits);
  } else {
    // Nothing is gained by giving up on a filter function: it would see the same rows again.
    const lastHome =
      matcher.isFilter && count < store.size ? store.length : Math.min(store.length, lastWord * 32);
    for (let home = 0; home < lastHome && found.length < count; home++) {
      const slot = lineage.latestAt(home);
      if (slot >= 0 && has(members, slot) && matcher.test(slot)) found.push(slot);
    }
    if (lastHome === store.length) return copyOf(found);
  }
  return found.length === count || lastWord === store.wordCount ? copyOf(found) : undefined;
}

/** The first `count` matches in the given order. */
export function findInOrder(
  catalog: Catalog,
  matcher: Matcher,
  order: readonly SortKey[],
  count: number,
): Slots {
  const { store } = catalog;
  if (count === 0) return NO_SLOTS;
  const ordering = new Ordering(store, order);
  if (count >= store.size) return ordering.arrange(findAll(store, matcher));

  const few = findFew(store, matcher);
  if (few) return ordering.first(few, count);
  if (order.length === 0) {
    return findEarly(store, matcher, count) ?? ordering.arrange(findAll(store, matcher)).subarray(0, count);
  }
  const index =
    isWalkable(ordering) && !matcher.isFilter ? catalog.sorted(ordering.keys[0].field).forRead() : undefined;
  return (
    (index && walkIndex(store, index, ordering, count, store.live, matcher)) ??
    ordering.first(findAll(store, matcher), count)
  );
}

/** The matches in insertion order, as the store is now, tested only as far as they are read. */
export function iterateMatches(store: Store, matcher: Matcher): Iterable<number> {
  if (!store.lineage.isPlain) {
    if (!matcher.isFilter) return store.lineage.inInsertionOrder(findAll(store, matcher));
    const slots = store.liveSlots();
    return (function* () {
      for (const slot of slots) if (matcher.test(slot)) yield slot;
    })();
  }
  const bits = store.live.slice(0, store.wordCount);
  return (function* () {
    for (let from = 0, to = 0; from < bits.length; from = to) {
      to = Math.min(bits.length, from + 1 + (from >> 1));
      matcher.narrow(bits, from, to);
      yield* slotsOf(bits, from, to);
    }
  })();
}

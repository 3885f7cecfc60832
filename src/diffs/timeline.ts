import { type Bits, popcount, type Slots, unpack } from '../sets/bits.js';
import { grown } from '../sets/arrays.js';
import { newInts } from '../sets/pool.js';
import type { TrackedSet } from '../sets/tracked-set.js';

/** The slots that one step added and removed, as triples: word, added mask, removed mask. */
export class Step {
  readonly triples: readonly number[] | Int32Array;
  readonly added: number;
  readonly removed: number;

  /** Compares the given words, or else all, of two bitsets. */
  constructor(before: Bits, after: Bits, count: number, words?: Int32Array) {
    // A typed array takes longer to allocate than a small step takes to compute.
    const triples = count < 256 ? [] : new Int32Array(3 * count);
    let [length, added, removed] = [0, 0, 0];
    for (let i = 0; i < count; i++) {
      const word = words ? words[i] : i;
      const was = word < before.length ? before[word] : 0;
      const is = word < after.length ? after[word] : 0;
      if (was === is) continue;
      triples[length++] = word;
      added += popcount((triples[length++] = is & ~was));
      removed += popcount((triples[length++] = was & ~is));
    }
    this.triples = length < triples.length ? triples.slice(0, length) : triples;
    this.added = added;
    this.removed = removed;
  }

  /** Ascending. */
  slots(which: 'added' | 'removed'): Slots {
    const { triples } = this;
    const offset = which === 'added' ? 1 : 2;
    const slots = newInts(this[which]);
    for (let i = 0, at = 0; at < slots.length; i += 3)
      at = unpack(triples[i + offset], triples[i], slots, at);
    return slots;
  }

  /** Does the step to a bitset, or undoes it. */
  toggleIn(bits: Bits): void {
    const { triples } = this;
    for (let i = 0; i < triples.length; i += 3) bits[triples[i]] ^= triples[i + 1] | triples[i + 2];
  }
}

/** A set as it was at one time: either its own bits, or the step that led from it to the next moment. */
export class Moment {
  bits: Bits | undefined = undefined;
  step: Step | undefined = undefined;
  next: Moment | undefined = undefined;

  /** A new bitset of the members. */
  rebuild(): Bits {
    const steps = [];
    let { bits, step, next } = this;
    for (; !bits; { bits, step, next } = next!) steps.push(step!);
    const rebuilt = bits.slice();
    for (const later of steps) later.toggleIn(rebuilt);
    return rebuilt;
  }
}

/** What a link of the chain weighs besides its triples, in words. */
const LINK_WEIGHT = 48;

/**
 * The history of a node's set, such that a step costs only its delta and yet any moment can be read later. Older
 * moments point to newer ones, so those that nobody holds are collected. Once the chain outweighs the set, it is
 * cut by a copy, so that a moment which is held for ever keeps about one bitset and not all that follows.
 */
export class Timeline {
  now: Moment = new Moment();
  private bits: Bits;
  private weight = 0;

  constructor({ bits, wordCount }: TrackedSet) {
    this.now.bits = this.bits = bits.slice(0, wordCount);
  }

  /** Catches up with the set, by its delta if that leads on from `now`. */
  advance(set: TrackedSet, byDelta: boolean): Step {
    const step = byDelta
      ? new Step(this.bits, set.bits, set.changes, set.words)
      : new Step(this.bits, set.bits, set.wordCount);
    if (step.triples.length === 0) return step;
    const past = this.now;
    this.now = new Moment();
    this.weight += step.triples.length + LINK_WEIGHT;
    if (this.weight > 2 * set.wordCount + 16 * LINK_WEIGHT) {
      this.weight = 0;
      this.bits = this.bits.slice();
    } else {
      past.bits = undefined;
      past.step = step;
      past.next = this.now;
    }
    this.now.bits = this.bits = grown(this.bits, set.wordCount);
    step.toggleIn(this.bits);
    return step;
  }
}

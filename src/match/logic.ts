import { symmetricDifference } from '../indexes/spans.js';
import { type Bits, copyWords } from '../sets/bits.js';
import { keepAmong } from '../sets/kernels.js';
import { borrow, giveBack } from '../sets/pool.js';
import type { Matcher } from './matcher.js';

/** Clears the bits of the slots that do match. */
function exclude(matcher: Matcher, bits: Bits, from: number, to: number): void {
  const matches = borrow(to);
  copyWords(matches, bits, from, to);
  matcher.narrow(matches, from, to);
  keepAmong(bits, matches, -1, from, to);
  giveBack(matches);
}

export function matchAll(operands: readonly Matcher[]): Matcher {
  const isFilter = operands.some((operand) => operand.isFilter);
  const ordered = isFilter
    ? [...operands].sort((a, b) => Number(!!a.isFilter) - Number(!!b.isFilter))
    : operands;
  return {
    isFilter,
    test(slot) {
      for (const operand of ordered) if (!operand.test(slot)) return false;
      return true;
    },
    narrow(bits, from, to) {
      for (const operand of ordered) operand.narrow(bits, from, to);
    },
    candidates(most) {
      for (const operand of ordered) {
        const slots = operand.candidates?.(most);
        if (slots) return slots;
      }
      return undefined;
    },
  };
}

export function matchAny(operands: readonly Matcher[]): Matcher {
  return {
    isFilter: operands.some((operand) => operand.isFilter),
    test: (slot) => operands.some((operand) => operand.test(slot)),
    narrow(bits, from, to) {
      const unmatched = borrow(to);
      copyWords(unmatched, bits, from, to);
      for (const operand of operands) exclude(operand, unmatched, from, to);
      keepAmong(bits, unmatched, -1, from, to);
      giveBack(unmatched);
    },
  };
}

export function matchNone(operand: Matcher): Matcher {
  const { spanned } = operand;
  return {
    isFilter: operand.isFilter,
    test: (slot) => !operand.test(slot),
    narrow: (bits, from, to) => exclude(operand, bits, from, to),
    spanned: spanned && {
      field: spanned.field,
      sorted: spanned.sorted,
      spans: (index) => symmetricDifference([0, index.covered], spanned.spans(index)),
    },
  };
}

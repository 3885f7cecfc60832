import type { Entry, Swap } from '../backend.js';
import type { Head } from '../head.js';
import { encodeHead, encodeSlot, TextEntry, TextHead } from '../text-format.js';

// An entry is one value of several lines, and each member of a set is a key with no value.
export const ENTRY = 'e/';
export const DIRTY = 'd/';
export const FLOOR = 'f';

export function referrersOf(key: string): string {
  return `r/${key}\n`;
}

export interface Lines {
  readonly stamp: string;
  readonly links: number;
  readonly head: string;
  /** Each slot's line, after a line break. */
  readonly slots: string;
}

export function linesIn(value: string | undefined): Lines | undefined {
  if (value === undefined) return undefined;
  const [stamp, links, head] = value.split('\n', 3);
  return {
    stamp,
    links: Number(links),
    head,
    slots: value.slice(stamp.length + links.length + head.length + 2),
  };
}

export function decodeHead(value: string | undefined): Head | undefined {
  const lines = linesIn(value);
  return lines && new TextHead(lines.head, lines.links);
}

export function decodeEntry(value: string | undefined, hasSlots: boolean): Entry | undefined {
  const lines = linesIn(value);
  return lines && new TextEntry(lines.stamp, lines.links, lines.head, slotsIn(hasSlots ? lines.slots : ''));
}

/** The value that a swap leaves, where the slots were `oldSlots`. */
export function encodeEntry(stamp: string, links: number, swap: Swap, oldSlots: string): string {
  let value = `${stamp}\n${links}\n${encodeHead(swap)}`;
  if (!swap.slots) return value + oldSlots;
  const slots = slotsIn(oldSlots);
  swap.slots.forEach((slot, target) => (slot ? slots.set(target, encodeSlot(slot)) : slots.delete(target)));
  slots.forEach((slot, target) => (value += `\n${target}\t${slot}`));
  return value;
}

function slotsIn(text: string): Map<string, string> {
  const slots = new Map<string, string>();
  for (const line of text.split('\n')) {
    const tab = line.indexOf('\t');
    if (line) slots.set(line.slice(0, tab), line.slice(tab + 1));
  }
  return slots;
}

import type { Entry } from './backend.js';

// An entry is one value of several lines, and each member of a set is a key with no value.
export const ENTRY = 'e/';
export const DIRTY = 'd/';
export const FLOOR = 'f';

export function referrersOf(key: string): string {
  return `r/${key}\n`;
}

export function encodeEntry({ stamp, links, head, slots }: Entry): string {
  let value = `${stamp}\n${links}\n${head}`;
  slots.forEach((slot, target) => (value += `\n${target}\t${slot}`));
  return value;
}

export function decodeEntry(value: string | undefined): (Entry & { slots: Map<string, string> }) | undefined {
  if (value === undefined) return undefined;
  const lines = value.split('\n');
  const slots = new Map<string, string>();
  for (const line of lines.slice(3)) {
    const tab = line.indexOf('\t');
    slots.set(line.slice(0, tab), line.slice(tab + 1));
  }
  return { stamp: lines[0], links: Number(lines[1]), head: lines[2], slots };
}

export function headIn(value: string | undefined): string | undefined {
  return value?.split('\n', 3)[2];
}

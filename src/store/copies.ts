import type { Entry, Swap } from './backend.js';
import type { State } from './head.js';

/** A record's place for the copy of one target. */
export interface Slot {
  /** Tells this link from the record's earlier ones to the same target. */
  readonly token: number;
  /** The target's version. It stays when the copy goes, to keep out a late and older copy. */
  readonly version: number;
  /** The target as JSON, or `''`. */
  readonly data: string;
}

/** Past this many characters of copies in one record, its other targets are fetched. */
const ROOM = 4_000_000;

export function decodeSlot(text: string): Slot {
  const version = text.indexOf('\t') + 1;
  const data = text.indexOf('\t', version) + 1;
  return {
    token: Number(text.slice(0, version - 1)),
    version: Number(text.slice(version, data - 1)),
    data: text.slice(data),
  };
}

export function applyChanges(slots: Map<string, string>, changes: Swap['slots']): void {
  changes?.forEach((text, target) => (text === undefined ? slots.delete(target) : slots.set(target, text)));
}

/** The slots of one record, by target key, being changed. */
export class Copies {
  readonly changes: Map<string, string | undefined> = new Map();
  private readonly stored: Entry['slots'] | undefined;
  private readonly state: State;

  constructor(stored: Entry['slots'] | undefined, state: State) {
    this.stored = stored;
    this.state = state;
  }

  targets(): Iterable<string> {
    const slots = new Map(this.stored);
    applyChanges(slots, this.changes);
    return slots.keys();
  }

  get(target: string): Slot | undefined {
    const text = (this.changes.has(target) ? this.changes : this.stored)?.get(target);
    return text === undefined ? undefined : decodeSlot(text);
  }

  set(target: string, slot: Slot | undefined): void {
    this.state.held += (slot?.data.length ?? 0) - (this.get(target)?.data.length ?? 0);
    // A template would keep its parts alive in memory, and with `data` the head that it was cut from.
    this.changes.set(target, slot && [slot.token, slot.version, slot.data].join('\t'));
  }

  /** Gives a link's slot a newer copy, or with `''` none. Returns `false` if the link is gone. */
  offer(target: string, slot: Slot): boolean {
    const old = this.get(target);
    if (old?.token !== slot.token) return false;
    if (slot.version > old.version) {
      this.set(target, this.state.held + slot.data.length > ROOM ? { ...slot, data: '' } : slot);
    }
    return true;
  }
}

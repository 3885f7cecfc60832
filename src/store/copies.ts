import type { Slot, Slots } from './backend.js';
import type { State } from './head.js';

/** Past this many characters of copies in one record, its other targets are fetched. */
const ROOM = 4_000_000;

/** The slots of one record, being changed. */
export class Copies implements Slots {
  changes: Map<string, Slot | undefined> | undefined = undefined;
  private readonly stored: Slots | undefined;
  private readonly state: State;

  constructor(stored: Slots | undefined, state: State) {
    this.stored = stored;
    this.state = state;
  }

  keys(): Iterable<string> {
    const stored = this.stored?.keys() ?? [];
    if (!this.changes) return stored;
    return [...new Set([...stored, ...this.changes.keys()])].filter((target) => this.get(target));
  }

  get(target: string): Slot | undefined {
    return (this.changes?.has(target) ? this.changes : this.stored)?.get(target);
  }

  set(target: string, slot: Slot | undefined): void {
    this.state.held += (slot?.data.length ?? 0) - (this.get(target)?.data.length ?? 0);
    (this.changes ??= new Map()).set(target, slot);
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

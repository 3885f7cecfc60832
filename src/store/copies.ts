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

/** The slots of one record, by target key. They are stored as a line each, so an edit parses no JSON. */
export class Copies {
  readonly slots: Map<string, Slot> = new Map();
  isChanged = false;
  private length = 0;

  constructor(text: string) {
    for (let start = 0; start < text.length;) {
      const token = text.indexOf('\t', start) + 1;
      const version = text.indexOf('\t', token) + 1;
      const data = text.indexOf('\t', version) + 1;
      const end = text.indexOf('\n', data);
      this.slots.set(text.slice(start, token - 1), {
        token: Number(text.slice(token, version - 1)),
        version: Number(text.slice(version, data - 1)),
        data: text.slice(data, end),
      });
      this.length += end - data;
      start = end + 1;
    }
  }

  /** Gives a link's slot a newer copy, or with `''` none. Returns `false` if the link is gone. */
  offer(target: string, slot: Slot): boolean {
    const old = this.slots.get(target);
    if (old?.token !== slot.token) return false;
    if (slot.version > old.version) {
      this.set(target, this.length + slot.data.length > ROOM ? { ...slot, data: '' } : slot);
    }
    return true;
  }

  set(target: string, slot: Slot | undefined): void {
    this.length += (slot?.data.length ?? 0) - (this.slots.get(target)?.data.length ?? 0);
    if (slot) this.slots.set(target, slot);
    else this.slots.delete(target);
    this.isChanged = true;
  }

  toString(): string {
    const lines = Array.from(
      this.slots,
      ([target, slot]) => `${target}\t${slot.token}\t${slot.version}\t${slot.data}\n`,
    );
    return lines.join('');
  }
}

import type { Entry, ReferrerChange, Slots, Swap } from '../backend.js';
import { blankState, copyState, type State } from '../head.js';
import { MemorySlots } from './slots.js';

const NO_SLOTS: Slots = new MemorySlots();
/** Up to this many characters, referrers are kept as one text, which takes a quarter of the memory of a `Set`. */
const SHORT_LIST = 500;

/**
 * What the memory back end keeps under a key. Nothing is encoded, so a copy is the very string that its target holds.
 * It changes in place, since replacing long-lived objects is what costs the garbage collector most.
 */
export class MemoryEntry {
  stamp = 0;
  readonly state: State = blankState(0);
  private data = '';
  private slots: MemorySlots | undefined = undefined;
  /** As text, each member has a line break on both sides. */
  private members: string | Set<string> = '\n';

  /** Only its slots show later swaps. */
  read(): Entry {
    return {
      stamp: this.stamp,
      state: copyState(this.state),
      data: this.data,
      slots: this.slots ?? NO_SLOTS,
    };
  }

  referrers(): string[] {
    const { members } = this;
    return typeof members === 'string' ? members.split('\n').slice(1, -1) : [...members];
  }

  apply({ state, data, slots, referrers }: Swap, stamp: number): void {
    let { links } = this.state;
    if (referrers) for (const change of referrers) links += this.changeReferrer(change);
    if (slots) (this.slots ??= new MemorySlots()).change(slots);
    if (state) copyState(state, this.state);
    this.state.links = links;
    this.data = data;
    this.stamp = stamp;
  }

  /** Returns the change in their number. */
  private changeReferrer([member, isPresent]: ReferrerChange): number {
    const { members } = this;
    if (typeof members !== 'string') {
      const { size } = members;
      if (isPresent) members.add(member);
      else members.delete(member);
      return members.size - size;
    }
    const at = members.indexOf(`\n${member}\n`);
    if (isPresent === at >= 0) return 0;
    // Joining makes one flat string, where `+` would keep the parts.
    const parts = isPresent
      ? [members, member, '\n']
      : [members.slice(0, at), members.slice(at + member.length + 1)];
    this.members = parts.join('');
    if (this.members.length > SHORT_LIST) this.members = new Set(this.referrers());
    return isPresent ? 1 : -1;
  }
}

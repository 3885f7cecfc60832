import type { Entry, Swap } from './backend.js';
import { Copies } from './copies.js';
import {
  blankState,
  dataIn,
  encodeHead,
  type Head,
  isDirty,
  type LinkChange,
  type State,
  stateIn,
} from './head.js';
import { collectionOf } from './keys.js';

/** One key's entry, being changed. Its methods are the atomic steps of the protocol. */
export class Draft implements Head {
  readonly key: string;
  readonly before: Head;
  readonly state: State;
  readonly copies: Copies;
  data: string;
  isWritten = false;
  private readonly entry: Entry | undefined;
  private readonly referrers = new Map<string, boolean>();

  /** Without an entry, versions and tokens count up from `floor`. */
  constructor(key: string, entry: Entry | undefined, floor: number = 0) {
    const state = entry ? stateIn(entry.head) : blankState(floor);
    state.links = entry?.links ?? 0;
    this.key = key;
    this.entry = entry;
    this.before = { state, data: dataIn(entry?.head) };
    this.state = { ...state };
    this.data = this.before.data;
    this.copies = new Copies(entry?.slots, this.state);
  }

  /** The head as it is now, unaffected by later steps. */
  snapshot(): Head {
    return { state: { ...this.state }, data: this.data };
  }

  /**
   * Forbids new copies, and tells whether the old ones are gone. If not, the caller clears every referrer's slot
   * and asks again with the version that it cleared.
   */
  withdraw(cleared?: number): boolean {
    const { state } = this;
    if (this.isUnlinked() || (state.phase === 'clearing' && state.version === cleared)) state.phase = 'none';
    if (state.phase === 'none') return true;
    if (state.phase !== 'clearing') state.version++;
    state.phase = 'clearing';
    return false;
  }

  /** Only after `withdraw` has returned `true`. */
  write(data: string): void {
    this.data = data;
    this.state.version++;
    this.isWritten = true;
  }

  /** Starts to make or remove copies, as the layout asks. None are made while the layout is in doubt. */
  followLayout(): void {
    const { state } = this;
    if (state.layout === 'reference') this.withdraw();
    else if (state.phase === 'none' && !state.review) {
      state.version++;
      state.phase = this.isUnlinked() ? 'full' : 'filling';
    }
  }

  /** Gives each target a slot, drops the other slots, and notes what the targets must be told. */
  linkTo(targets: ReadonlySet<string>): void {
    const { copies, state } = this;
    const changes: LinkChange[] = [];
    for (const target of copies.targets()) {
      if (!targets.has(target)) changes.push([target, copies.get(target)!.token, false]);
    }
    for (const target of targets) {
      if (target !== this.key && !copies.get(target)) changes.push([target, state.token + 1, true]);
    }
    for (const [target, token, isMade] of changes) {
      copies.set(target, isMade ? { token, version: 0, data: '' } : undefined);
    }
    if (changes.length === 0) return;
    state.token++;
    state.linkChanges = [...(state.linkChanges ?? []), ...changes];
  }

  setReferrer(member: string, isPresent: boolean): void {
    this.referrers.set(member, isPresent);
    // A repeated step miscounts here, until the next draft takes the back end's exact count.
    this.state.links = Math.max(0, this.state.links + (isPresent ? 1 : -1));
  }

  /** What to store, or `undefined` if nothing has changed. */
  toSwap(stamp: string): Swap | undefined {
    const { before, copies, referrers, state } = this;
    const isSame = !this.isWritten && copies.changes.size === 0 && referrers.size === 0;
    if (isSame && JSON.stringify(state) === JSON.stringify(before.state)) return undefined;
    return {
      expected: this.entry?.stamp,
      stamp,
      head: encodeHead(this),
      slots: copies.changes,
      referrers,
      dirty: isDirty(state) === isDirty(before.state) ? undefined : isDirty(state),
      collection: this.isWritten ? collectionOf(this.key) : undefined,
      isDeletion: this.isWritten && !this.data,
      startsAt: this.entry ? undefined : before.state.version,
      endsAt: this.data || isDirty(state) ? undefined : Math.max(state.version, state.token),
    };
  }

  private isUnlinked(): boolean {
    return this.before.state.links === 0 && this.referrers.size === 0;
  }
}

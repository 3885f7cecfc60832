import type { Entry, ReferrerChange, Slot, Stamp, Swap } from './backend.js';
import { Copies } from './copies.js';
import {
  blankState,
  copyState,
  type Head,
  isDirty,
  isSpreading,
  type LinkChange,
  type Phase,
  type State,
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
  /** The entry that it has become, if all of that is known. */
  asStored: Entry | undefined = undefined;
  private readonly expected: Stamp | undefined;
  private referrers: ReferrerChange[] | undefined = undefined;

  /** Without an entry, versions and tokens count up from `floor`. */
  constructor(key: string, entry: Entry | undefined, floor: number = 0) {
    this.key = key;
    this.expected = entry?.stamp;
    this.before = entry ?? { state: blankState(floor), data: '' };
    this.state = copyState(this.before.state);
    this.data = this.before.data;
    this.copies = new Copies(entry?.slots, this.state);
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

  /** Notes that every referrer has been given this version. Returns `false` if the record has moved on meanwhile. */
  endSpreading(phase: Phase, version: number): boolean {
    const { state } = this;
    if (!isSpreading(phase) || state.phase !== phase || state.version !== version) return false;
    state.phase = phase === 'filling' ? 'full' : 'none';
    this.followLayout();
    return true;
  }

  /** Gives each target a slot, drops the other slots, and notes what the targets must be told. */
  linkTo(targets: ReadonlySet<string>): void {
    const { copies, state } = this;
    const changes: LinkChange[] = [];
    for (const target of copies.keys()) {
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
    state.linkChanges = state.linkChanges?.concat(changes) ?? changes;
  }

  /** Notes that the targets have been told, and takes their copies. Returns the new links that are gone again. */
  endLinking(told: readonly LinkChange[], slots: readonly Slot[]): LinkChange[] {
    const { copies, state } = this;
    if (state.linkChanges === told) state.linkChanges = undefined;
    else if (state.linkChanges && told.length > 0) {
      const done = new Set(told.map(String));
      const left = state.linkChanges.filter((change) => !done.has(String(change)));
      state.linkChanges = left.length > 0 ? left : undefined;
    }
    return told.filter(([target, , isMade], i) => isMade && !copies.offer(target, slots[i]));
  }

  setReferrer(member: string, isPresent: boolean): void {
    (this.referrers ??= []).push([member, isPresent]);
    // A repeated step miscounts here, until the next draft takes the back end's exact count.
    this.state.links = Math.max(0, this.state.links + (isPresent ? 1 : -1));
  }

  /** What to store, or `undefined` if nothing has changed. */
  toSwap(): Swap | undefined {
    const { before, copies, data, expected, referrers, state } = this;
    if (!this.isWritten && !copies.changes && !referrers && isSame(state, before.state)) return undefined;
    return {
      expected,
      state,
      data,
      slots: copies.changes,
      referrers,
      dirty: isDirty(state) === isDirty(before.state) ? undefined : isDirty(state),
      collection: this.isWritten ? collectionOf(this.key) : undefined,
      isDeletion: this.isWritten && !data,
      startsAt: expected === undefined ? before.state.version : undefined,
      endsAt: data || isDirty(state) ? undefined : Math.max(state.version, state.token),
    };
  }

  /** After a change to the referrers, only the back end knows their number. */
  storedAs(stamp: Stamp): void {
    if (!this.referrers) this.asStored = { stamp, state: this.state, data: this.data, slots: this.copies };
  }

  private isUnlinked(): boolean {
    return this.before.state.links === 0 && !this.referrers;
  }
}

function isSame(state: State, other: State): boolean {
  return (Object.keys(state) as (keyof State)[]).every((field) => state[field] === other[field]);
}

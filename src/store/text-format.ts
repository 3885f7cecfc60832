// How heads and slots are written on level and on Valkey.
import type { Entry, Slot, Slots, Swap } from './backend.js';
import { copyState, type Head, type State } from './head.js';

export function encodeHead({ state, data }: Swap): string {
  return state ? `${JSON.stringify(state)}\t${data}` : data;
}

export function encodeSlot({ token, version, data }: Slot): string {
  return `${token}\t${version}\t${data}`;
}

/** Most reads need only the data, so the state is parsed on demand. */
export class TextHead implements Head {
  readonly data: string;
  private readonly text: string;
  private readonly links: number | undefined;
  private parsed: State | undefined;

  /** `links` is the exact count, where that was read too. */
  constructor(text: string, links?: number) {
    this.data = text.slice(text.indexOf('\t') + 1);
    this.text = text;
    this.links = links;
    this.parsed = undefined;
  }

  get state(): State {
    if (this.parsed) return this.parsed;
    const state = copyState(JSON.parse(this.text.slice(0, this.text.indexOf('\t'))) as State);
    state.links = this.links ?? state.links;
    return (this.parsed = state);
  }
}

export class TextEntry extends TextHead implements Entry {
  readonly stamp: string;
  readonly slots: Slots;

  constructor(stamp: string, links: number, head: string, slots: ReadonlyMap<string, string>) {
    super(head, links);
    this.stamp = stamp;
    this.slots = { keys: () => slots.keys(), get: (target) => decodeSlot(slots.get(target)) };
  }
}

function decodeSlot(text: string | undefined): Slot | undefined {
  if (text === undefined) return undefined;
  const version = text.indexOf('\t') + 1;
  const data = text.indexOf('\t', version) + 1;
  return {
    token: Number(text.slice(0, version - 1)),
    version: Number(text.slice(version, data - 1)),
    data: text.slice(data),
  };
}

/** Stamps that no other process makes. */
export function stamps(): () => string {
  const origin = crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);
  let count = 0;
  return () => `${origin}.${count++}`;
}

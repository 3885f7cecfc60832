import type { Awaitable } from './awaitable.js';
import type { Head, State } from './head.js';

/** A record's place for the copy of one target. */
export interface Slot {
  /** Tells this link from the record's earlier ones to the same target. */
  readonly token: number;
  /** The target's version. It stays when the copy goes, to keep out a late and older copy. */
  readonly version: number;
  /** The target as JSON, or `''`. */
  readonly data: string;
}

/** A slot for each key that a record links to. */
export interface Slots {
  get(target: string): Slot | undefined;
  keys(): Iterable<string>;
}

/** Differs after every swap of an entry. */
export type Stamp = string | number;

/** What a back end keeps under one key. It sets `state.links` to the size of the key's set of referrers. */
export interface Entry extends Head {
  readonly stamp: Stamp;
  readonly slots: Slots;
}

export type ReferrerChange = readonly [member: string, isPresent: boolean];

/** A change to one key, made whole or not at all. What is left out stays as it is. */
export interface Swap {
  /** The stamp that the entry must still have, or `undefined` if there must be no entry. */
  readonly expected: Stamp | undefined;
  /** Only the manifest has none. */
  readonly state: Readonly<State> | undefined;
  readonly data: string;
  /** Slots to set, or with `undefined` to remove. */
  readonly slots?: ReadonlyMap<string, Slot | undefined>;
  /** Members to add to the key's referrers or to remove, in order. */
  readonly referrers?: readonly ReferrerChange[];
  /** Adds the key to the dirty keys, or removes it. */
  readonly dirty?: boolean;
  /** Set when the record's own data changes: the swap must be durable, and the collection's watchers told. */
  readonly collection?: string;
  /** With `collection`: the record is deleted. */
  readonly isDeletion?: boolean;
  /** For a new entry, the number that its versions and tokens count up from. The key's floor must not be above it. */
  readonly startsAt?: number;
  /** Set when only referrers need the entry. If it is left with none, it goes, and the floor rises to this number. */
  readonly endsAt?: number;
}

/** Delayed jobs, at most one waiting per key. A queue may lose jobs, since dirty keys are swept too. */
export interface JobQueue {
  add(key: string): Promise<void>;
  /** Drops the jobs that have not started. */
  clear(): Promise<void>;
  close(): Promise<void>;
}

export type Stop = () => void;

/** Hears of changed keys. With `hasGap`, other records may have been deleted too. */
export type Notify = (keys: readonly string[], hasGap?: boolean) => Promise<void>;

/** An open back end. A read must see every swap that has resolved, in any process. */
export interface Storage {
  /** What one update costs per embedded copy, where fetching one linked record costs 1. */
  readonly copyCost: number;
  /** With `only`, the other slots may be left out. The slots may be newer than the rest. */
  entry(key: string, only?: readonly string[]): Awaitable<Entry | undefined>;
  heads(keys: readonly string[]): Awaitable<(Head | undefined)[]>;
  /** Gives the new stamp, or `undefined`, having changed nothing, if the entry is not as expected. */
  swap(key: string, swap: Swap): Awaitable<Stamp | undefined>;
  /** At least the highest `endsAt` with which the key's entry has gone. Many keys share one floor. */
  floor(key: string): Awaitable<number>;
  referrers(key: string): Awaitable<string[]>;
  dirtyKeys(): Promise<string[]>;
  /** Every key that holds a record of the collection, and perhaps some that do not. */
  keys(collection: string): Promise<string[]>;
  /** Once it has resolved, `notify` hears of every later change. */
  watch(collection: string, notify: Notify): Promise<Stop>;
  /** Without `run`, jobs are left to other processes. */
  queue(delay: number, run: ((key: string) => Promise<void>) | undefined): Promise<JobQueue>;
  close(): Promise<void>;
}

export interface Stats {
  keysRead: number;
  keysWritten: number;
  /** How often this store has changed a record's layout. */
  relayouts: number;
}

/** What a store lends to its back end. */
export interface Host {
  readonly stats: Stats;
  /** Takes failures that no caller is waiting for. */
  readonly report: (error: unknown) => void;
}

/** Where a store keeps its records: `memory()`, `level(db)` or `valkey(connection)`. */
export interface StoreBackend {
  open(host: Host): Promise<Storage>;
}

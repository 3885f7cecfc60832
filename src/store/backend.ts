/** What a back end keeps under one key. Only `links` means anything to it. */
export interface Entry {
  /** Differs after every swap. */
  readonly stamp: string;
  /** The size of the key's set of referrers. */
  readonly links: number;
  /** One line of text, which can be read without the rest. */
  readonly head: string;
  /** A line of text for each key that this one links to. */
  readonly slots: ReadonlyMap<string, string>;
}

/** A change to one key, made whole or not at all. What is left out stays as it is. */
export interface Swap {
  /** The stamp that the entry must still have, or `undefined` if there must be no entry. */
  readonly expected: string | undefined;
  readonly stamp: string;
  readonly head: string;
  /** Slots to set, or with `undefined` to remove. */
  readonly slots?: ReadonlyMap<string, string | undefined>;
  /** Members to add to (`true`) or remove from the key's referrers. */
  readonly referrers?: ReadonlyMap<string, boolean>;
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
  entry(key: string, only?: readonly string[]): Promise<Entry | undefined>;
  heads(keys: readonly string[]): Promise<(string | undefined)[]>;
  /** Resolves to `false`, having changed nothing, if the entry is not as expected. */
  swap(key: string, swap: Swap): Promise<boolean>;
  /** At least the highest `endsAt` with which the key's entry has gone. Many keys share one floor. */
  floor(key: string): Promise<number>;
  referrers(key: string): Promise<string[]>;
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

// The parts of `abstract-level` that the store uses, spelt out so that the types need no package installed.

/** Any database of the `abstract-level` family. */
export interface LevelDatabase {
  open(): Promise<void>;
  close(): Promise<void>;
  sublevel(name: string): unknown;
}

export interface Sublevel extends LevelDatabase {
  readonly parent: { batch(): Batch };
  getMany(keys: string[]): Promise<(string | undefined)[]>;
  keys(range: { gte: string; lt: string }): { all(): Promise<string[]> };
}

interface Batch {
  readonly length: number;
  put(key: string, value: string, options: { sublevel: Sublevel }): unknown;
  del(key: string, options: { sublevel: Sublevel }): unknown;
  write(options: { sync: boolean }): Promise<void>;
}

import type { Store } from '../storage/store.js';

/** An index knows the slots below `covered`, a multiple of 32. Later ones, the *tail*, are scanned. */
export interface Covering {
  readonly covered: number;
}

/**
 * Builds an index, and rebuilds it over a grown store, once scanning its tail has cost about as much as that.
 * So writes never touch an index, and a single query never pays for one.
 */
export class Amortised<Index extends Covering> {
  current: Index | undefined = undefined;
  private readonly store: Store;
  private readonly price: number;
  private readonly build: (covered: number) => Index;
  private scanned = 0;

  /** `price` is how many scans of the whole store one build is worth. */
  constructor(store: Store, price: number, build: (covered: number) => Index) {
    this.store = store;
    this.price = price;
    this.build = build;
  }

  /** Call it once before each pass over the store, which without an index would test so many `rows`. */
  forRead(rows: number = this.tail): Index | undefined {
    this.scanned += rows;
    return this.scanned > this.price * this.store.length ? this.rebuild() : this.current;
  }

  /** For a control that is bound to an observable, and so is sure to ask again. */
  forControl(): Index {
    this.scanned += 3 * this.tail;
    return !this.current || this.tail > this.store.length / 8 ? this.rebuild() : this.forRead()!;
  }

  private get tail(): number {
    return (this.store.length & ~31) - (this.current?.covered ?? 0);
  }

  private rebuild(): Index {
    this.scanned = 0;
    return (this.current = this.build(this.store.length & ~31));
  }
}

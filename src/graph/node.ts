import type { Catalog } from '../indexes/catalog.js';
import type { Engine } from '../match/matcher.js';
import { Feed } from '../reactive/feed.js';
import type { Param } from '../reactive/param.js';
import { currentWave } from '../reactive/scheduler.js';
import { TrackedSet } from '../sets/tracked-set.js';

export interface Dependent {
  /** Something under `child` has changed. Called in the prepare phase; it must do no real work. */
  mark(child?: Node): void;
}

/** How a node has changed for one reader: not at all, by its latest delta, or in ways that the delta does not tell. */
export type Change = 'none' | 'delta' | 'whole';

let nextId = 0;

/**
 * A memoized set of slots. Changes *mark* nodes on the way up, and outputs *pull* them on the way down, so a node
 * runs only if it is needed and something that it reads has really changed. Pull only while all `feeds` are ready.
 */
export abstract class Node implements Dependent {
  readonly id: number = nextId++;
  abstract readonly kind: string;
  readonly columns: readonly string[] = [];
  readonly engine: Engine;
  readonly children: readonly Node[];
  readonly dependents: Set<Dependent> = new Set();
  /** Its own and those of all nodes under it. */
  readonly feeds: Feed[];
  set: TrackedSet = new TrackedSet();
  isOff = false;
  runs = 0;
  /** Rises with each change. The delta of `set` leads here from `deltaBase`. */
  version = 0;
  deltaBase = -1;
  /** The catalog that `set` holds slots of. */
  protected catalog: Catalog | undefined = undefined;
  private readonly ownFeeds: Feed[] = [];
  private isMarked = true;
  private markedIn = -1;

  constructor(engine: Engine, children: readonly Node[]) {
    this.engine = engine;
    this.children = children;
    this.feeds = [...new Set(children.flatMap((child) => child.feeds))];
    for (const child of children) child.dependents.add(this);
  }

  get isMarkedInThisWave(): boolean {
    return this.markedIn === currentWave();
  }

  mark(_child?: Node): void {
    this.isMarked = true;
    if (this.isMarkedInThisWave) return;
    this.markedIn = currentWave();
    for (const dependent of this.dependents) dependent.mark(this);
  }

  /** Brings the node up to date. If that throws, the node is as it was, and stays marked. */
  pull(): void {
    if (!this.isMarked) return;
    const isFresh = this.catalog !== this.engine.catalog;
    if (isFresh) this.set = new TrackedSet();
    this.refresh(this.engine.catalog, isFresh);
    if (isFresh) this.restart();
    this.catalog = this.engine.catalog;
    this.isMarked = false;
  }

  close(): void {
    for (const child of this.children) child.dependents.delete(this);
    for (const feed of this.ownFeeds) feed.close();
  }

  /** Makes a new delta if there is work. `isFresh` means a new store: `set` is empty and all else known of slots is void. */
  protected abstract refresh(catalog: Catalog, isFresh: boolean): void;

  /** Starts a new delta of `set`. Nothing may throw between changing `set` and calling `end`. */
  protected begin(): TrackedSet {
    this.set.begin(this.engine.catalog.store.wordCount);
    this.runs++;
    this.deltaBase = this.version;
    return this.set;
  }

  protected end(): void {
    if (this.set.isReplaced) this.restart();
    else if (this.set.changes > 0) this.version++;
  }

  protected switchOff(isOff: boolean): void {
    if (isOff === this.isOff) return;
    this.isOff = isOff;
    this.restart();
  }

  protected feed<T>(param: Param<T>): Feed<T> {
    const feed = new Feed(param, () => this.mark());
    if (param.stream) {
      this.ownFeeds.push(feed);
      this.feeds.push(feed);
    }
    return feed;
  }

  /** Tells every reader to look at the whole set again. */
  private restart(): void {
    this.version++;
    this.deltaBase = -1;
  }
}

/** One reader's place in a node's history. */
export class Cursor<N extends Node = Node> {
  readonly node: N;
  private seen = -2;

  constructor(node: N) {
    this.node = node;
  }

  /** Pulls the node and says what happened since the last call. */
  advance(): Change {
    const { node, seen } = this;
    node.pull();
    this.seen = node.version;
    return seen === node.version ? 'none' : seen === node.deltaBase ? 'delta' : 'whole';
  }
}

import assert from 'node:assert/strict';
import { Subject, type Subscription } from 'rxjs';
import { auditDiffs, type Diff } from 'rx-sluice';
import type { Row, View } from '../descriptions.js';
import type { Driver } from '../driver.js';
import type { Entry, Oracle } from '../oracle.js';
import { Replay } from '../replay.js';
import { assertSame, same } from '../same.js';

/** When a subscriber reads its diffs: as they come, long afterwards, or merged by `auditDiffs`. */
export type Pace = 'prompt' | 'late' | 'audited';

/** One subscription, checked against the oracle after each step. */
export class Watcher {
  readonly view: View;
  readonly received: any[] = [];
  private readonly oracle: Oracle;
  private readonly pace: Pace;
  private readonly keepsIdentity: boolean;
  private readonly subscription: Subscription;
  private readonly release = new Subject<void>();
  private readonly replay = new Replay();
  private readonly unread: [Diff<Row>, Entry[]][] = [];
  private objects = new Map<unknown, Row>();
  private last: { value: unknown } | undefined;
  private failure: { error: unknown } | undefined;

  constructor(driver: Driver, oracle: Oracle, view: View, pace: Pace, keepsIdentity: boolean) {
    this.view = view;
    this.oracle = oracle;
    this.pace = view.read.kind === 'changes' ? pace : 'prompt';
    this.keepsIdentity = keepsIdentity;
    const results = driver.live(view);
    this.subscription = (
      this.pace === 'audited' ? results.pipe(auditDiffs(() => this.release)) : results
    ).subscribe({
      next: (result) => this.received.push(result),
      error: (error) => (this.failure = { error }),
    });
  }

  /** There must be one emission if the result has changed, and otherwise none. */
  check(step: number): void {
    if (this.failure) throw this.failure.error;
    if (this.pace === 'audited') {
      if (step % 4 !== 0) return;
      this.release.next();
    }
    const received = this.received.splice(0);
    const { view, oracle, last } = this;
    const isDiff = view.read.kind === 'changes';
    const expected = isDiff ? oracle.shown(view) : oracle.answer(view, received[0] ?? last?.value);
    if (received.length === 0) assertSame(last, { value: expected });
    else {
      assert.equal(received.length, 1, 'A step gives at most one emission');
      if (isDiff) this.takeDiff(received[0], expected as Entry[]);
      else assertSame(received[0], expected);
      assert(!last || !same(last.value, expected), 'An unchanged result is not emitted');
    }
    if (view.read.kind === 'rows' && this.keepsIdentity) this.checkIdentity(received[0]);
    this.last = { value: expected };
  }

  close(): void {
    this.subscription.unsubscribe();
    this.readDiffs();
  }

  private takeDiff(diff: Diff<Row>, expected: Entry[]): void {
    assert.equal(diff.reset, !this.last);
    this.unread.push([diff, expected]);
    if (this.pace !== 'late' || this.unread.length > 50) this.readDiffs();
  }

  private readDiffs(): void {
    for (const [diff, expected] of this.unread.splice(0)) {
      const { rows } = this.replay.apply(diff);
      assertSame(
        [...rows],
        expected.map(({ key, row }) => [key, row]),
      );
    }
  }

  /** A row that has been in the result, unchanged, since the last emission is the same object. */
  private checkIdentity(rows: Row[] | undefined): void {
    const objects = new Map<unknown, Row>();
    this.oracle.shown(this.view).forEach(({ key, row }, i) => {
      const known = this.objects.get(key);
      const isUnchanged = known === rows?.[i] || same(known, row);
      if (rows && isUnchanged) assert(rows[i] === known, `Row ${key} is a new object, though unchanged`);
      if (rows || (known && isUnchanged)) objects.set(key, rows?.[i] ?? known!);
    });
    this.objects = objects;
  }
}

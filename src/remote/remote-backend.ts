import { Observable } from 'rxjs';
import type { Backend, Write } from '../query/backend.js';
import { firstRowOf, type Plan, resolve } from '../query/plan.js';
import type { Read } from '../query/reads.js';
import type { Explanation } from '../query/results.js';
import { inTransaction } from '../reactive/batch.js';
import { withCurrentValues } from '../reactive/param.js';
import { fail } from '../schema/errors.js';
import type { Fields } from '../schema/fields.js';
import type { Scalar } from '../schema/values.js';
import { type Driver, isSummary } from './driver.js';
import { FigureCodec } from './figures.js';
import { resolveRead } from './inputs.js';
import { checkPortable } from './portable.js';
import { Rounds } from './rounds.js';

/** A table whose rows are elsewhere. One-off calls read their inputs at once, and answer with promises. */
export class RemoteBackend implements Backend {
  readonly fields: Fields;
  readonly driver: Driver;
  private readonly rounds: Rounds;
  private isDisposed = false;

  constructor(driver: Driver) {
    this.fields = driver.fields;
    this.driver = driver;
    this.rounds = new Rounds(driver);
  }

  read(plan: Plan, read: Read): Promise<unknown> {
    if (read.kind !== 'iterate') return this.readOnce(plan, read);
    return fail('UNSUPPORTED', `Iteration cannot run ${this.driver.place}. Loop over await query.toArray().`);
  }

  watch(plan: Plan, read: Read): Observable<unknown> {
    return new Observable((subscriber) => {
      if (this.isDisposed) return subscriber.complete();
      this.check(plan);
      this.rounds.open(read.kind === 'first' ? firstRowOf(plan) : plan, read, subscriber);
    });
  }

  async find(column: string | undefined, cell: Scalar): Promise<unknown> {
    this.checkOpen();
    return (await this.driver.find(column, cell)).rows()[0];
  }

  write(write: Write): Promise<unknown> {
    return this.change(() =>
      this.driver.write('plan' in write ? { ...write, plan: this.resolved(write.plan) } : write),
    );
  }

  /** Does some work that changes rows, and resolves once the live results show it. */
  async change<T>(work: () => Promise<T>): Promise<T> {
    this.checkOpen();
    if (inTransaction()) this.transaction();
    try {
      return await work();
    } finally {
      await this.rounds.settled();
    }
  }

  transaction(): never {
    return fail(
      'UNSUPPORTED',
      `A transaction cannot run ${this.driver.place}. Make it one write, such as upsertMany.`,
    );
  }

  async explain(plan: Plan): Promise<Explanation> {
    return this.driver.explain(this.resolved(plan));
  }

  dispose(): void {
    if (this.isDisposed) return;
    this.isDisposed = true;
    this.rounds.tellAll({ kind: 'complete' });
    this.driver.dispose();
  }

  private async readOnce(query: Plan, live: Read): Promise<unknown> {
    this.check(query);
    const [plan, read] = withCurrentValues(
      (current) => [resolve(query, current), resolveRead(live, current)] as const,
    );
    if (isSummary(read))
      return new FigureCodec(this.fields, read).decode(await this.driver.summarise(plan, read));
    const rows = (await this.driver.rows(read.kind === 'first' ? firstRowOf(plan) : plan)).rows();
    return read.kind === 'first' ? rows[0] : rows;
  }

  private resolved(plan: Plan): Plan {
    this.check(plan);
    return withCurrentValues((current) => resolve(plan, current));
  }

  private check(plan: Plan): void {
    this.checkOpen();
    checkPortable(plan, this.driver);
  }

  checkOpen(): void {
    if (this.isDisposed) fail('DISPOSED', 'This table has been disposed.');
  }
}

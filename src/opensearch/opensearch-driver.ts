import { merge, type Observable, share, Subject, tap } from 'rxjs';
import type { Backend, Write } from '../query/backend.js';
import { keyOf } from '../query/keys.js';
import { type Plan, predicateOf, readResolved, resolve, windowOf } from '../query/plan.js';
import type { Read, SummaryRead } from '../query/reads.js';
import { Block, neededFields } from '../remote/block.js';
import { type Answer, type Driver, isSummary, type News } from '../remote/driver.js';
import type { Figures } from '../remote/figures.js';
import { resolveRead } from '../remote/inputs.js';
import { predicatesOf } from '../remote/portable.js';
import type { RemoteBackend } from '../remote/remote-backend.js';
import { RemoteDiff } from '../remote/remote-diff.js';
import { Version } from '../remote/version.js';
import type { Watch } from '../remote/watch.js';
import { fail } from '../schema/errors.js';
import type { Field } from '../schema/field.js';
import type { Fields } from '../schema/fields.js';
import { equal, type Scalar } from '../schema/values.js';
import type { Change } from './bulk.js';
import { cellOf, type Hit, SERIAL } from './documents.js';
import type { Extents } from './histogram.js';
import type { LoadTarget } from './load.js';
import { withKeys } from './related.js';
import { Result } from './result.js';
import type { DocumentStore } from './store.js';
import { summarise } from './summaries.js';
import { Turns } from './turns.js';
import { Writer } from './writer.js';

/** What was learnt while no write is known to have happened. */
interface Knowledge {
  readonly extents: Extents;
  /** What each subscription last asked. */
  readonly asked: WeakMap<Watch, unknown>;
}

function noKnowledge(): Knowledge {
  return { extents: new Map(), asked: new WeakMap() };
}

/** Runs queries on an index. A round asks again for each due result, and diffs the windows of rows itself. */
export class OpenSearchDriver implements Driver, LoadTarget {
  readonly place = 'on OpenSearch';
  readonly fields: Fields;
  readonly store: DocumentStore;
  readonly changes$: Observable<unknown>;
  private readonly writer: Writer;
  private readonly written$ = new Subject<void>();
  private readonly turns = new Turns();
  private readonly versions = new WeakMap<Watch, Version>();
  private knowledge = noKnowledge();

  constructor(store: DocumentStore, refresh$: Observable<unknown>) {
    const forget = (): void => void (this.knowledge = noKnowledge());
    this.fields = store.fields;
    this.store = store;
    this.writer = new Writer(store);
    // Nothing is heard of other writers while nobody subscribes.
    this.changes$ = merge(refresh$.pipe(tap({ subscribe: forget, next: forget })), this.written$).pipe(
      share(),
    );
  }

  reaches(other: Backend): boolean {
    return (other as RemoteBackend).driver instanceof OpenSearchDriver;
  }

  linkedChanges$(plan: Plan): Observable<unknown> {
    const targets = predicatesOf(plan).flatMap((term) => (term.op === 'related' ? term.target.backend : []));
    return merge(...Array.from(new Set(targets), (target) => (target as RemoteBackend).driver.changes$));
  }

  rows(plan: Plan): Promise<Block> {
    const keyed = withKeys(plan);
    return this.turns.read(async () => this.fetch(await keyed));
  }

  summarise(plan: Plan, read: SummaryRead): Promise<Figures> {
    const keyed = withKeys(plan);
    return this.turns.read(async () =>
      summarise(this.store.searcher, this.resultOf(await keyed), read, new Map()),
    );
  }

  find(column: string | undefined, cell: Scalar): Promise<Block> {
    return this.turns.read(async () => this.blockOf(await this.store.find(column, cell), this.fields.all));
  }

  write(write: Write): Promise<unknown> {
    return this.lastInTurn(this.writer.prepare(write));
  }

  insertion(row: unknown, index: number): Change {
    return this.writer.insertion(row, index);
  }

  inTurn<T>(work: () => Promise<T>): Promise<T> {
    return this.turns.write(() => work().finally(() => (this.knowledge = noKnowledge())));
  }

  /** The same for the work that ends a write, after which the live results are asked for again. */
  lastInTurn<T>(work: () => Promise<T>): Promise<T> {
    return this.inTurn(work).finally(() => this.written$.next());
  }

  explain(): never {
    return fail(
      'UNSUPPORTED',
      'explain cannot run on OpenSearch, which has no graph. Use toJSON to see the query.',
    );
  }

  round(due: readonly Watch[]): Promise<Answer[]> {
    const questions = due.map(
      (watch) =>
        [
          watch,
          withKeys(resolve(watch.plan, watch.current)),
          resolveRead(watch.read, watch.current),
        ] as const,
    );
    return this.turns.read(async () => {
      const answers = questions.map(async ([watch, plan, read]): Promise<Answer[]> => {
        const news = await this.ask(watch, plan, read).catch((error: unknown): News => ({
          kind: 'error',
          error,
        }));
        return news ? [[watch, news]] : [];
      });
      return (await Promise.all(answers)).flat();
    });
  }

  /** The client is the user's to close. */
  dispose(): void {}

  private async ask(watch: Watch, keyed: Promise<Plan>, read: Read): Promise<News | undefined> {
    const plan = await keyed;
    const { asked, extents } = this.knowledge;
    const window = windowOf(plan, readResolved);
    const question = [keyOf(predicateOf(plan)), window, read];
    if (equal(question, asked.get(watch))) return undefined;
    asked.set(watch, question);
    if (isSummary(read))
      return {
        kind: 'figures',
        figures: await summarise(this.store.searcher, this.resultOf(plan), read, extents),
      };

    if (read.kind === 'changes' && window.limit === Infinity)
      fail(
        'UNSUPPORTED',
        'On OpenSearch, changes$() diffs a window of rows. Give the query a limit, as in limit(100).',
      );
    const block = await this.fetch(plan);
    const version = new Version(this.fields, window.order, block.size, block);
    const diff = RemoteDiff.compare(this.versions.get(watch), version);
    this.versions.set(watch, version);
    return diff && { kind: 'diff', diff };
  }

  private resultOf(plan: Plan): Result {
    return new Result(this.store.searcher, this.fields, plan);
  }

  private async fetch(plan: Plan): Promise<Block> {
    const columns = neededFields(this.fields, plan.select, []);
    return this.blockOf(await this.resultOf(plan).hits(columns), columns, plan.select);
  }

  private blockOf(hits: readonly Hit[], columns: readonly Field[], select?: Plan['select']): Block {
    return new Block(this.fields, select, {
      size: hits.length,
      serials: hits.map(({ _source: source }) => source[SERIAL] as number),
      column: (field) =>
        columns.includes(field) ? (index) => cellOf(field, hits[index]._source) : undefined,
    });
  }
}

import type { Observable } from 'rxjs';
import type { Write } from '../query/backend.js';
import type { Plan } from '../query/plan.js';
import type { SummaryRead } from '../query/reads.js';
import { type Explanation, explanation } from '../query/results.js';
import { Block } from '../remote/block.js';
import type { Answer, Driver, News } from '../remote/driver.js';
import type { Figures } from '../remote/figures.js';
import type { SharedInput } from '../remote/inputs.js';
import { RemoteDiff } from '../remote/remote-diff.js';
import { Version } from '../remote/version.js';
import type { Watch } from '../remote/watch.js';
import type { Fields } from '../schema/fields.js';
import type { Scalar } from '../schema/values.js';
import type { Connection } from './connection.js';
import { type PackedRows, unpack } from './packed-rows.js';
import { PlanCodec } from './plan-codec.js';
import { errorOf, type Frame, type Report, type RoundRequest } from './protocol.js';
import { type ColumnDescription, customValueMapper, type RowMapper } from './schema-mirror.js';

/** A subscription that the worker knows, and for one of rows the version that it was last sent. */
interface Opened {
  readonly watch: Watch;
  version?: Version;
}

function withMethods(node: Explanation): Explanation {
  return explanation({ ...node, children: node.children.map(withMethods) });
}

/** Runs queries on a worker's table. A round sends only the inputs that moved, and gets only what changed. */
export class WorkerDriver implements Driver {
  readonly place = 'in a worker';
  readonly fields: Fields;
  readonly changes$: Observable<unknown>;
  private readonly connection: Connection;
  private readonly codec = PlanCodec.sending();
  private readonly flattenRow: RowMapper;
  private readonly opened = new Map<number, Opened>();
  private readonly sent = new WeakMap<SharedInput, unknown>();

  constructor(connection: Connection, fields: Fields, columns: readonly ColumnDescription[]) {
    this.fields = fields;
    this.changes$ = connection.changes$;
    this.connection = connection;
    this.flattenRow = customValueMapper(fields, columns, (field, value, index) => field.encode(value, index));
  }

  async rows(plan: Plan): Promise<Block> {
    return this.block(await this.connection.call('rows', this.codec.plan(plan)), plan.select);
  }

  summarise(plan: Plan, read: SummaryRead): Promise<Figures> {
    return this.connection.call('summarise', this.codec.plan(plan), read);
  }

  async find(column: string | undefined, cell: Scalar): Promise<Block> {
    return this.block(await this.connection.call('find', column, cell));
  }

  write(write: Write): Promise<unknown> {
    return this.connection.call('write', this.codec.write(write, this.flattenRow));
  }

  async explain(plan: Plan): Promise<Explanation> {
    return withMethods(await this.connection.call('explain', this.codec.plan(plan)));
  }

  async round(due: readonly Watch[], closed: readonly Watch[]): Promise<Answer[]> {
    const close = closed.map(({ id }) => id).filter((id) => this.opened.delete(id));
    const request: RoundRequest = { inputs: [], open: [], close };
    for (const watch of due) this.addTo(request, watch);
    return (await this.connection.call('round', request)).map((report) => {
      const opened = this.opened.get(report.id)!;
      return [opened.watch, this.newsOf(opened, report)];
    });
  }

  dispose(): void {
    this.connection.close();
  }

  private addTo(request: RoundRequest, watch: Watch): void {
    const { id, plan, read, inputs } = watch;
    const isNew = !this.opened.has(id);
    for (const input of inputs.values()) {
      // The worker forgets an input that nothing there listens to, so a new subscription brings all of its own.
      if (isNew || this.sent.get(input) !== input.feed.value)
        request.inputs.push([input.id, input.feed.value]);
      this.sent.set(input, input.feed.value);
    }
    if (!isNew) return;
    const codec = PlanCodec.sending((param) => inputs.get(param)!.id);
    this.opened.set(id, { watch });
    request.open.push({ id, plan: codec.plan(plan), read: codec.read(read) });
  }

  private newsOf(opened: Opened, report: Report): News {
    if ('figures' in report) return { kind: 'figures', figures: report.figures };
    if ('frame' in report) return { kind: 'diff', diff: this.diffOf(opened, report.frame) };
    return 'failure' in report ? { kind: 'error', error: errorOf(report.failure) } : { kind: 'complete' };
  }

  private diffOf(opened: Opened, frame: Frame): RemoteDiff {
    const names = ['added', 'removed', 'updated', 'previous', 'movedFrom', 'movedTo', 'current'] as const;
    const [added, removed, updated, previous, movedFrom, movedTo, current] = names.map(
      (name) => frame[name] && this.block(frame[name], opened.watch.plan.select),
    );
    const before = opened.version;
    const source = current ?? {
      from: before!,
      left: [removed, previous, movedFrom].filter((block) => block !== undefined),
      came: [added, updated, movedTo].filter((block) => block !== undefined),
    };
    opened.version = new Version(this.fields, frame.order, frame.size, source);
    return new RemoteDiff(before, opened.version, { added, removed, updated, previous });
  }

  private block(rows: PackedRows, select?: Plan['select']): Block {
    return new Block(this.fields, select, unpack(rows));
  }
}

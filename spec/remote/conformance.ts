import assert from 'node:assert/strict';
import { setTimeout } from 'node:timers/promises';
import fc from 'fast-check';
import { auditDiffs, batch, type Diff, SluiceError } from 'rx-sluice';
import { type Observable, Subject, type Subscription } from 'rxjs';
import { type Options, sampleRows, seeded, settings } from '../arbitraries.js';
import type { Row, View, Write } from '../descriptions.js';
import { Driver } from '../driver.js';

/* One suite for every back end: the same random queries and writes, on it and on a local table, give equal answers. */

export interface Subjects {
  local: any;
  remote: any;
  /** Whether the back end says that it cannot run this view or write. The suite then wants a refusal by name. */
  refuses?: (error: SluiceError, what: View | Write) => boolean;
  /** Changes a drawn view into one that the back end takes. */
  adapt?: (view: View) => View;
  /** The same for each of many rows, of which one refusal would waste all. */
  adaptRow?: (row: Row) => Row;
}

export interface Trial extends Pick<Options, 'size' | 'relations'> {
  runs: number;
  steps: number;
}

type Emission = { input: string; value: unknown };
type Step = { emit: Emission[] } | { write: Write } | { read: View };

const SETS = ['added', 'removed', 'updated', 'previous', 'same', 'current'] as const;

/** All that can be read of a diff. Those of odd number are read back to front, which takes other paths. */
function contentOf(diff: Diff<any>, index: number) {
  const names = index % 2 === 0 ? SETS : [...SETS].reverse();
  const sets = names.map((name) => {
    const rows = diff[name].toArray();
    const columns = Object.keys(rows[0] ?? {}).map((column) => diff[name].column(column));
    return [name, { size: diff[name].size, keys: [...diff[name].keys()], rows, columns }];
  });
  return { reset: diff.reset, ...Object.fromEntries(sets) };
}

class Recording {
  readonly values: any[] = [];
  readonly subscription: Subscription;
  error: SluiceError | undefined;

  constructor(results$: Observable<unknown>) {
    this.subscription = results$.subscribe({
      next: (value) => this.values.push(value),
      error: (error) => (this.error = error),
    });
  }
}

/** A live view on both tables. */
class Pair {
  private readonly view: View;
  private readonly subjects: Subjects;
  private readonly local: Recording;
  private readonly remote: Recording;
  private readonly audited: Recording[] = [];
  private readonly release = new Subject<void>();

  constructor(subjects: Subjects, drivers: Driver[], view: View) {
    this.view = view;
    this.subjects = subjects;
    [this.local, this.remote] = drivers.map((driver) => new Recording(driver.live(view)));
    if (view.read.kind !== 'changes') return;
    this.audited = drivers.map(
      (driver) => new Recording(driver.live(view).pipe(auditDiffs(() => this.release))),
    );
  }

  get isRefused(): boolean {
    return this.remote.error !== undefined && isRefusal(this.subjects, this.remote.error, this.view);
  }

  /** Waits for the remote table to catch up. */
  async settle(step: number): Promise<void> {
    const { local, remote } = this;
    const deadline = Date.now() + 30_000;
    while (!remote.error && (local.error || remote.values.length < local.values.length)) {
      assert(Date.now() < deadline, `No emission for ${JSON.stringify(this.view)}`);
      await setTimeout(1);
    }
    if (step % 4 === 0) this.release.next();
  }

  /** Diffs are read only now, long after they came. */
  close(): void {
    const { local, remote, audited, view } = this;
    for (const { subscription } of [local, remote, ...audited]) subscription.unsubscribe();
    explaining(view, () => {
      if (this.isRefused) return;
      assert.equal(remote.error?.code, local.error?.code, remote.error?.message);
      if (view.read.kind !== 'changes') assert.deepEqual(remote.values, local.values);
      else {
        assert.deepEqual(remote.values.map(contentOf), local.values.map(contentOf));
        assert.deepEqual(audited[1].values.map(contentOf), audited[0].values.map(contentOf));
      }
      if (view.read.kind === 'rows') checkIdentity(local.values, remote.values);
    });
  }
}

/** A row that is the same object in two emissions of the local table is so in the remote one's too. */
function checkIdentity(local: object[][], remote: object[][]): void {
  for (let i = 1; i < local.length; i++) {
    const twins = new Map(local[i - 1].map((row, at) => [row, remote[i - 1][at]]));
    local[i].forEach((row, at) =>
      assert(!twins.has(row) || twins.get(row) === remote[i][at], 'A row is made anew'),
    );
  }
}

function isRefusal({ refuses }: Subjects, error: SluiceError, what: View | Write): boolean {
  return error instanceof SluiceError && Boolean(refuses?.(error, what));
}

function explaining(subject: unknown, check: () => void): void {
  try {
    check();
  } catch (error) {
    const context = JSON.stringify(subject, (name, value) => (name === 'rows' ? value.length : value));
    throw new Error(`${context}\n${String(error).slice(0, 3000)}`);
  }
}

async function outcomeOf(work: () => unknown): Promise<{ value?: unknown; error?: any }> {
  try {
    return { value: await work() };
  } catch (error) {
    return { error };
  }
}

/** Says how many answers were compared, and how many were refused. */
export async function checkConformance(subjects: Subjects, { runs, steps, ...options }: Trial) {
  const { local, remote, adapt = (view) => view, adaptRow = (row) => row } = subjects;
  const tally = { compared: 0, refused: 0 };
  const uses = ({ kind, index }: { kind: string; index?: string }) => kind !== 'filter' && index !== 'length';
  const cases = settings({ ...options, uses }).chain(({ inputs, views, emissions, writes }) => {
    const step: fc.Arbitrary<Step> = fc.oneof(
      { weight: 4, arbitrary: fc.record({ emit: fc.array(emissions, { minLength: 1, maxLength: 2 }) }) },
      {
        weight: 4,
        arbitrary: fc.record({
          write: writes.map((write) =>
            'rows' in write ? { ...write, rows: write.rows.map(adaptRow) } : write,
          ),
        }),
      },
      { weight: 3, arbitrary: fc.record({ read: views.map(adapt) }) },
    );
    return fc.record({
      seed: fc.nat(999),
      inputs: fc.constant(inputs),
      views: fc.array(views.map(adapt), { minLength: 4, maxLength: 6 }),
      steps: fc.array(step, { minLength: steps, maxLength: steps }),
    });
  });

  async function compare(drivers: Driver[], what: View | Write): Promise<void> {
    const call = (driver: Driver) =>
      'op' in what
        ? driver.write(what)
        : driver.once(what.read.kind === 'changes' ? { ...what, read: { kind: 'rows' } } : what);
    const actual = await outcomeOf(() => call(drivers[1]));
    const isRefused = isRefusal(subjects, actual.error, what);
    tally[isRefused ? 'refused' : 'compared']++;
    if (isRefused) return;
    const expected = await outcomeOf(() => call(drivers[0]));
    explaining(what, () => {
      assert.equal(actual.error?.code, expected.error?.code, (actual.error ?? expected.error)?.stack);
      assert(!actual.error || actual.error instanceof SluiceError);
      assert.deepEqual(actual.value, expected.value);
    });
  }

  for (const drawn of fc.sample(cases, seeded(runs))) {
    const drivers = [local, remote].map((table) => new Driver([table], drawn.inputs));
    for (const table of [local, remote]) {
      await table.clear();
      await table.insertMany(sampleRows(options.size, drawn.seed).map(adaptRow));
    }
    const pairs = drawn.views.map((view) => new Pair(subjects, drivers, view));
    for (const pair of pairs) await pair.settle(0);
    for (const [index, step] of drawn.steps.entries()) {
      if ('emit' in step) {
        batch(() =>
          drivers.forEach((driver) => step.emit.forEach(({ input, value }) => driver.emit(input, value))),
        );
      } else await compare(drivers, 'write' in step ? step.write : step.read);
      for (const pair of pairs) await pair.settle(index);
    }
    await compare(drivers, { table: 0, tree: { op: 'table' }, read: { kind: 'rows' } });
    for (const pair of pairs) {
      pair.close();
      tally[pair.isRefused ? 'refused' : 'compared']++;
    }
    assert(
      Object.values(drivers[1].inputs).every((input) => !input.observed),
      'Inputs are released',
    );
  }
  return tally;
}

import fc from 'fast-check';
import { of, Subject } from 'rxjs';
import { column, fromRows } from 'rx-sluice';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { Leaders } from '../../src/graph/leaders.js';
import { Postings } from '../../src/indexes/postings.js';
import { SortedIndex } from '../../src/indexes/sorted-index.js';
import { walkIndex } from '../../src/match/walk.js';
import { Store } from '../../src/storage/store.js';
import { Heap } from '../../src/summaries/heap.js';
import { PrefixSums } from '../../src/summaries/prefix-sums.js';
import { sampleRows, seeded } from '../arbitraries.js';
import type { Predicate, Read, Tree, View, Write } from '../descriptions.js';
import { record } from '../observe.js';
import { Model } from './model.js';

/* Sequences that random steps would seldom make. Each asserts that it reached the code it is meant for. */

const live = (kind: 'range' | 'category' | 'text', name: string): Predicate => ({
  kind,
  columns: [name],
  given: { input: name },
});
const chain = (...by: Predicate[]): Tree => ({ op: 'narrow', base: { op: 'table' }, by });
const viewOf = (tree: Tree, read: Read, shape?: Partial<View>): View => ({ table: 0, tree, read, ...shape });
const top = (name: string, direction: string, limit = 10) => ({
  order: { value: [[name, direction]] },
  limit: { value: limit },
  select: ['id', name],
});

function start(size: number, seed: number, inputs: Record<string, unknown>, views: View[]) {
  const model = new Model('keyed', [sampleRows(size, seed, 4500)], inputs, views);
  return {
    model,
    emit: (input: string, value: unknown) => model.step({ do: 'emit', input, value }),
    write: (write: object) => model.step({ do: 'write', write: { table: 0, ...write } as Write }),
  };
}

vi.mock('../../src/match/walk.js', { spy: true });
afterEach(() => vi.restoreAllMocks());

describe('a drag', () => {
  const dashboard = chain(live('range', 'wide'), live('range', 'real'), live('category', 'kind'));
  const views = [
    viewOf(dashboard, { kind: 'count' }),
    viewOf(dashboard, { kind: 'facet', column: 'tags' }),
    viewOf(dashboard, { kind: 'facet', column: 'small', zeros: true }),
    viewOf(dashboard, { kind: 'histogram', column: 'when', bins: { value: { interval: 'month' } } }),
    viewOf(dashboard, { kind: 'groupBy', columns: ['flag', 'kind'], aggregates: { n: 'count' } }),
    viewOf(dashboard, { kind: 'indexOf', key: { value: 77 } }, { order: { value: [['small', 'desc']] } }),
    viewOf(dashboard, { kind: 'rows' }, top('wide', 'desc')),
    viewOf(dashboard, { kind: 'changes' }, top('real', 'asc')),
    viewOf(chain(live('range', 'wide')), { kind: 'facet', column: 'flag' }),
  ];
  const drags = fc.record({
    size: fc.constantFrom(4096, 4133),
    seed: fc.nat(5),
    stride: fc.integer({ min: 25, max: 60 }),
    width: fc.integer({ min: 300, max: 1200 }),
    kinds: fc.constantFrom(null, ['a', 2, true, null, 'b']),
    // A view that needs the rows themselves keeps the graph running beside the sums.
    alsoPulled: fc.boolean(),
  });

  it('is answered from prefix sums, and survives whatever interrupts it', () => {
    const property = fc.property(drags, ({ size, seed, stride, width, kinds, alsoPulled }) => {
      const summed = vi.spyOn(PrefixSums.prototype, 'addTo').mockClear();
      const led = vi.spyOn(Leaders.prototype, 'first').mockClear();
      const pulling = alsoPulled ? [viewOf(dashboard, { kind: 'sum', column: 'small' })] : [];
      const { model, emit, write } = start(size, seed, { wide: null, real: [-3, null], kind: kinds }, [
        ...views,
        ...pulling,
      ]);
      const drag = (moves: number) => {
        for (let move = 0; move < moves; move++) {
          const low = -1050 + Math.abs(((move * stride) % 3000) - 1500);
          emit('wide', move % 7 === 6 ? { gt: -low, lt: width } : [low, low + width]);
        }
      };
      model.subscribeAll();
      drag(42);
      for (const value of [null, [0, 0], { gt: 5, lt: -5 }, [null, 300], [-40_000, 40_000]])
        emit('wide', value);
      expect(summed).toHaveBeenCalled();
      expect(led).toHaveReturnedWith(expect.any(Int32Array));

      model.step({ do: 'explain', view: 0 });
      model.step({ do: 'subscribe', view: 1, pace: 'prompt' });
      drag(3);
      write({ op: 'upsertMany', rows: sampleRows(60, seed + 1, 4500, size - 30) });
      drag(7);
      emit('real', [-1, 2]);
      drag(3);
      model.step({
        do: 'batch',
        steps: [
          { do: 'emit', input: 'kind', value: 'a' },
          { do: 'emit', input: 'wide', value: [1, 900] },
        ],
      });
      drag(3);
      model.close();
    });
    fc.assert(property, { ...seeded(2), endOnFailure: true });
  });

  it('follows a category, or a column with missing values, as the moving control', () => {
    const summed = vi.spyOn(PrefixSums.prototype, 'addTo');
    const { model, emit } = start(4110, 3, { wide: [-900, 900], real: null, kind: null }, [
      views[0],
      views[1],
      views[7],
    ]);
    const kinds = ['a', 'b', 2, null, true, '', 'absent'];
    model.subscribeAll();
    for (let move = 1; move < 40; move++)
      emit(
        'kind',
        kinds.filter((_, bit) => ((move * 37) >> bit) & 1),
      );
    expect(summed).toHaveBeenCalled();
    summed.mockClear();
    for (let move = 1; move < 40; move++)
      emit('real', move % 9 === 0 ? null : [((move * 13) % 80) / 10 - 4, Infinity]);
    expect(summed).toHaveBeenCalled();
    model.close();
  });
});

describe('one-off reads', () => {
  it('give the same answers before an index, with it, with a tail, and after compaction', () => {
    const used = [
      vi.spyOn(SortedIndex.prototype, 'toggle'),
      vi.spyOn(SortedIndex.prototype, 'slotsIn'),
      vi.spyOn(Postings.prototype, 'spansOfPrefix'),
    ];
    const walked = vi.mocked(walkIndex).mockClear();
    const compacted = vi.spyOn(Store.prototype, 'compacted');
    const where = (name: string, value: unknown) =>
      chain({ kind: 'condition', columns: [name], given: { value } });
    const trees = [
      where('wide', { between: [-700, 650] }),
      where('wide', { in: [3, 4, 0.5] }),
      where('real', { ne: 0 }),
      where('kind', ['a', null]),
      where('email', ['u7', 'u2500', 'nobody']),
      where('friends', [5, 6]),
      where('title', { search: 'oak th' }),
    ];
    const views = trees.flatMap((tree) => [
      viewOf(tree, { kind: 'sum', column: 'real' }),
      viewOf(tree, { kind: 'rows' }, { limit: { value: 5 }, offset: { value: 2 } }),
      viewOf(tree, { kind: 'rows' }, top('real', 'desc', 3)),
    ]);
    const { model, write } = start(2600, 3, {}, views);
    for (let round = 0; round < 4; round++) model.readAll();
    for (const spy of used) expect(spy).toHaveBeenCalled();
    expect(walked).toHaveReturnedWith(expect.any(Int32Array));
    write({ op: 'upsertMany', rows: sampleRows(20, 6, 4500, 2590) });
    model.readAll();
    write({ op: 'delete', target: { table: 0, tree: where('small', { lt: 8 }) } });
    for (let round = 0; round < 4; round++) model.readAll();
    expect(compacted).toHaveBeenCalledOnce();
  });
});

describe('a search box', () => {
  it('stays right when it has seen more words than it remembers', () => {
    const words = Array.from({ length: 40 }, (_, i) => `word${i}x`);
    const notes = fromRows(
      { text: column.text() },
      Array.from({ length: 6400 }, (_, n) => ({
        text: n < 820 ? words[Math.floor((Math.sqrt(8 * n + 1) - 1) / 2)] : 'other',
      })),
    );
    const typed = new Subject<string>();
    const counts = record(notes.text('text', typed).count$());
    for (const word of [...words, ...words]) typed.next(word);
    // The first word is in one row, the second in two, and so on.
    expect(counts.values).toEqual([...words, ...words].map((_, i) => (i % 40) + 1));
  });
});

describe('extremes and windows', () => {
  it('reach the missing values when a walk runs out of others', () => {
    const walked = vi.mocked(walkIndex).mockClear();
    const sizes = fromRows(
      { id: column.number(), size: column.number({ nullable: true }) },
      Array.from({ length: 6400 }, (_, id) => ({ id, size: id % 100 === 0 ? null : -id })),
    );
    // A predicate on the sort column lets the walk start near the end of the index.
    const first = record(
      sizes
        .category('size', of([-1, -3, null]))
        .orderBy('size')
        .limit(5)
        .rows$(),
    );
    expect(first.values[0].map(({ id }) => id)).toEqual([3, 1, 0, 100, 200]);
    expect(walked).toHaveReturnedWith(expect.any(Int32Array));
  });

  it('follow the loss of their best row, time after time', () => {
    const fromHeap = vi.spyOn(Heap.prototype, 'least');
    const all: Tree = { op: 'table' };
    const { model, write } = start(400, 0, {}, [
      viewOf(all, { kind: 'max', column: 'wide' }),
      viewOf(all, {
        kind: 'groupBy',
        columns: ['flag'],
        aggregates: { high: { max: 'wide' }, low: { min: 'real' } },
      }),
      viewOf(all, { kind: 'histogram', column: 'wide', bins: { value: { step: 50 } } }),
      viewOf(all, { kind: 'rows' }, top('wide', 'desc', 3)),
    ]);
    const best = {
      table: 0,
      tree: chain({ kind: 'range', columns: ['id'], given: { value: { gte: 0 } } }),
      ...top('wide', 'desc', 2),
    };
    model.subscribeAll();
    for (let round = 0; round < 260; round++) {
      write(
        round % 3 === 0
          ? { op: 'update', target: best, patch: { wide: round - 900 } }
          : { op: 'delete', target: best },
      );
    }
    expect(fromHeap).toHaveBeenCalled();
    model.close();
  });
});

import fc from 'fast-check';
import type { Argument, Predicate, Read, Selection, Tree, View } from '../descriptions.js';
import { COLUMNS } from '../descriptions.js';
import { BINS, type Form, limits, NUMERIC, offsets, orders, SORTABLE } from './inputs.js';
import { rarely, valuesFor } from './rows.js';

const sometimes = <T>(arbitrary: fc.Arbitrary<T>, odds = 1) =>
  rarely(fc.constant(undefined), arbitrary, odds);

function argumentOf(constants: fc.Arbitrary<unknown>, input: string): fc.Arbitrary<Argument> {
  return fc.oneof(
    constants.map((value) => ({ value })),
    fc.constant({ input }),
  );
}

/** A few predicates, so that the queries made of them overlap. No two are equal by chance. */
export function predicatesOf(forms: Form[]): fc.Arbitrary<Predicate[]> {
  const one = fc.constantFrom(...forms).chain(({ input, constants, ...form }) => {
    const live = fc.constant({ input });
    const given = constants
      ? rarely(
          live,
          constants.map((value) => ({ value })),
          2,
        )
      : live;
    return given.map((argument) => ({ ...form, given: argument }) as Predicate & { given: Argument });
  });
  const selector = ({ kind, columns, given }: Predicate & { given: Argument }) =>
    `${'input' in given ? kind : 'constant'} ${columns.join()}`;
  return fc.uniqueArray(one, { minLength: 2, maxLength: 6, selector });
}

export function inputsOf(predicates: Predicate[]): string[] {
  return predicates.flatMap((predicate) =>
    'given' in predicate && 'input' in predicate.given ? predicate.given.input : [],
  );
}

export function treesOf(predicates: Predicate[], depth = 3): fc.Arbitrary<Tree> {
  const chain = fc.array(fc.constantFrom(...predicates), { minLength: 1, maxLength: 2 });
  const narrowed = (bases: fc.Arbitrary<Tree>) =>
    fc.tuple(bases, chain).map(([base, by]): Tree => ({ op: 'narrow', base, by }));
  const table = fc.constant<Tree>({ op: 'table' });
  if (depth === 0) return rarely(narrowed(table), table);

  const inner = treesOf(predicates, depth - 1);
  const operator = fc.constantFrom('union' as const, 'difference' as const, 'intersection' as const);
  const concerned = [...new Set(predicates.flatMap(({ columns }) => columns))];
  return fc.oneof(
    treesOf(predicates, 0),
    narrowed(inner),
    fc.record({ op: fc.constant('not' as const), base: inner }),
    fc.record({ op: operator, of: fc.array(inner, { minLength: 2, maxLength: 3 }) }),
    fc
      .tuple(operator, inner, fc.array(chain, { minLength: 2, maxLength: 2 }))
      .map(([op, base, chains]): Tree => {
        return { op, of: chains.map((by) => ({ op: 'narrow', base, by })) };
      }),
    fc.record({
      op: fc.constant('without' as const),
      base: inner,
      columns: fc.subarray(concerned, { maxLength: Math.min(2, concerned.length) }),
      inputs: fc.subarray(inputsOf(predicates), { maxLength: Math.min(1, inputsOf(predicates).length) }),
    }),
  );
}

/** Mostly of the first of `tables` tables. */
export function selectionsOf(trees: fc.Arbitrary<Tree>, tables: number): fc.Arbitrary<Selection> {
  return fc.record({
    table: rarely(fc.constant(0), fc.nat(tables - 1), 2),
    tree: trees,
    order: sometimes(argumentOf(orders, 'order')),
    limit: sometimes(argumentOf(limits, 'limit'), 2),
    offset: sometimes(argumentOf(offsets, 'offset'), 6),
    select: sometimes(fc.subarray(COLUMNS, { minLength: 1, maxLength: 3 }), 3),
  });
}

/** The same predicates, and up to one `related` for each column that holds ids. */
export function withRelations(predicates: Predicate[], tables: number): fc.Arbitrary<Predicate[]> {
  const related = fc.record({
    kind: fc.constant('related' as const),
    columns: fc.constantFrom(['parent'], ['friends'], ['id']),
    target: selectionsOf(treesOf(predicates, 1), tables),
  });
  return fc
    .uniqueArray(related, { maxLength: 2, selector: ({ columns }) => columns[0] })
    .map((relations) => [...predicates, ...relations]);
}

export function readsFor(size: number): fc.Arbitrary<Read> {
  const measure = fc.oneof(
    fc.constant('count' as const),
    fc
      .tuple(fc.constantFrom('sum', 'avg'), fc.constantFrom('small', 'wide', 'real'))
      .map(([op, name]) => ({ [op]: name })),
    fc
      .tuple(fc.constantFrom('min', 'max'), fc.constantFrom(...NUMERIC))
      .map(([op, name]) => ({ [op]: name })),
    fc.constantFrom(...SORTABLE).map((distinct) => ({ distinct })),
  );
  const aggregates = sometimes(fc.record({ first: measure, second: measure }, { noNullPrototype: true }));
  const grouped = fc.constantFrom('kind', 'flag', 'tags', 'small', 'real', 'when', 'friends', 'title');
  const values = valuesFor(size);
  return fc.oneof(
    {
      weight: 3,
      arbitrary: fc.record({
        kind: fc.constantFrom('changes' as const, 'changes' as const, 'rows' as const),
      }),
    },
    fc.record({ kind: fc.constantFrom('count' as const, 'exists' as const, 'first' as const) }),
    fc.record({
      kind: fc.constantFrom('sum' as const, 'avg' as const, 'min' as const, 'max' as const),
      column: fc.constantFrom('small', 'wide', 'real'),
    }),
    fc.record({ kind: fc.constant('indexOf' as const), key: argumentOf(values.id, 'key') }),
    grouped.chain((name) => {
      const kept = fc.array(values[name], { maxLength: 2 });
      return fc.record({
        kind: fc.constant('facet' as const),
        column: fc.constant(name),
        limit: sometimes(fc.nat(4)),
        zeros: fc.boolean(),
        keep: sometimes(
          name === 'kind' ? argumentOf(kept, 'category kind') : kept.map((value) => ({ value })),
        ),
        aggregates,
      });
    }),
    fc.constantFrom(...Object.keys(BINS)).chain((name) =>
      fc.record({
        kind: fc.constant('histogram' as const),
        column: fc.constant(name),
        bins: argumentOf(BINS[name], `bins ${name}`),
        aggregates,
      }),
    ),
    fc.record({
      kind: fc.constant('groupBy' as const),
      columns: fc.uniqueArray(grouped, { minLength: 1, maxLength: 3, size: 'xsmall' }),
      aggregates,
    }),
  );
}

export function viewsOf(selections: fc.Arbitrary<Selection>, reads: fc.Arbitrary<Read>): fc.Arbitrary<View> {
  return fc.tuple(selections, reads).map(([selection, read]) => ({ ...selection, read }));
}

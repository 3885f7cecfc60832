import fc from 'fast-check';
import { FILTERS, INDEXES } from '../descriptions.js';
import { orNull, rarely, valuesFor } from './rows.js';

type Values = fc.Arbitrary<any>;

/** A way to use a predicate, with the constants that it takes and the input that can feed it. */
export interface Form {
  kind: string;
  columns: string[];
  index?: string;
  input: string;
  constants?: Values;
}

export const NUMERIC = ['small', 'wide', 'real', 'when', 'id'];
export const SORTABLE = [...NUMERIC, 'kind', 'flag', 'email', 'title'];

const record = (fields: Record<string, Values>, requiredKeys?: string[]): Values =>
  fc.record(fields, { requiredKeys, noNullPrototype: true });
const list = (item: Values) => fc.array(item, { maxLength: 4 });

export const searches: Values = fc
  .array(
    fc.constantFrom(
      'oak',
      'oa',
      'THE',
      'th',
      'cre',
      'creme',
      'Crème',
      'o’c',
      'c',
      'valueOf',
      '茶',
      '绿茶',
      '喝绿茶了',
      '-',
      '',
    ),
    {
      maxLength: 3,
      size: 'xsmall',
    },
  )
  .map((words) => words.join(' '));

export const orders: Values = fc.array(
  fc.tuple(fc.constantFrom(...SORTABLE), fc.constantFrom('asc', 'desc')),
  {
    minLength: 1,
    maxLength: 2,
  },
);
export const limits: Values = fc.constantFrom(3, 0, 1, 5, 10, 50, 300);
export const offsets: Values = fc.constantFrom(0, 1, 4, 40);

const DAYS = [Date.UTC(2024, 2, 10), Date.UTC(2024, 3, 1), Date.UTC(2024, 4, 7)].map(
  (instant) => new Date(instant),
);

export const BINS: Record<string, Values> = {
  small: fc.constantFrom(
    { step: 2 },
    { step: 5 },
    { count: 4 },
    { edges: [0, 1, 5, 12] },
    { step: 3, domain: [2, 9] },
  ),
  wide: fc.constantFrom(
    { step: 250 },
    { count: 10 },
    { count: 5, domain: [-500, 700] },
    { edges: [-1000, 0, 1000] },
  ),
  real: fc.constantFrom({ step: 0.1, domain: [-1, 2.3] }, { count: 8 }, { edges: [-1e300, 0, 0.3, 1e16] }),
  when: fc.constantFrom({ interval: 'month' }, { count: 6 }, { step: 604_800_000 }, { edges: DAYS }),
};

function rangesOf(end: Values): Values {
  return fc.oneof(
    fc.tuple(end, end),
    record({ gt: end, gte: end, lt: end, lte: end }, []),
    record({ gte: end }),
  );
}

function choicesOf(value: Values): Values {
  return fc.oneof(value, list(orNull(value)), fc.array(value, { minLength: 2, maxLength: 8 }));
}

function conditionsOf(name: string, value: Values, isEmitted: boolean): Values {
  const operand = isEmitted ? orNull(value) : value;
  const isNumeric = NUMERIC.includes(name);
  const ways = [
    isNumeric ? value : choicesOf(value),
    record({ eq: operand }),
    record({ ne: operand }),
    record({ in: list(orNull(value)) }),
    record({ notIn: list(value) }),
    record({ missing: fc.boolean() }),
  ];
  if (isNumeric || name === 'email') {
    ways.push(record({ between: fc.tuple(operand, operand) }), record({ gt: operand, lte: operand }));
    ways.push(record({ ne: value, lt: value }));
  }
  if (name === 'tags') ways.push(record({ all: list(value) }));
  if (name === 'title') ways.push(record({ search: searches }));
  return fc.oneof(...ways);
}

/** The predicates' forms, and what each named input may emit, for a table of about `size` rows. */
export function controlsFor(size: number): { forms: Form[]; emissions: Record<string, Values> } {
  const values = valuesFor(size);
  const forms: Form[] = [];
  const emissions: Record<string, Values> = {};
  const add = (
    kind: string,
    columns: string[],
    constants: Values | undefined,
    emitted = constants!,
    index?: string,
  ) => {
    const input = columns.length > 0 ? `${kind} ${columns.join()}` : kind;
    forms.push({ kind, columns, input, constants, index });
    emissions[input] = rarely(emitted, fc.constantFrom(null, undefined), 4);
  };

  for (const name of NUMERIC) add('range', [name], rangesOf(values[name]), rangesOf(orNull(values[name])));
  for (const name of ['kind', 'flag', 'tags', 'small', 'email'])
    add('category', [name], choicesOf(values[name]));
  for (const columns of [['title'], ['title', 'body']]) add('text', columns, searches);
  const conditioned = [...SORTABLE, 'tags'];
  for (const name of conditioned) {
    add('condition', [name], conditionsOf(name, values[name], false), conditionsOf(name, values[name], true));
  }
  add('condition', ['extra'], record({ missing: fc.boolean() }));
  const field = conditioned.map((name) =>
    fc.tuple(fc.constant(name), orNull(conditionsOf(name, values[name], true))),
  );
  add('where', [], undefined, fc.array(fc.oneof(...field), { maxLength: 2 }).map(Object.fromEntries));
  add('filter', [], fc.constantFrom(...Object.keys(FILTERS)));
  add(
    'match',
    [...INDEXES.either.columns],
    record({ small: values.small, wide: values.wide }, []),
    undefined,
    'either',
  );
  add('match', [...INDEXES.length.columns], fc.integer({ min: -1, max: 2 }), undefined, 'length');
  // One input that feeds two predicates.
  forms.push({ kind: 'range', columns: ['parent'], input: 'range id' });

  Object.assign(emissions, {
    order: orNull(orders),
    limit: orNull(limits),
    offset: orNull(offsets),
    key: orNull(values.id),
    ...Object.fromEntries(Object.entries(BINS).map(([name, bins]) => [`bins ${name}`, bins])),
  });
  return { forms, emissions };
}

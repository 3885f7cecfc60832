import { FILTERS, type Predicate, type Row } from '../descriptions.js';

export const OFF = undefined;
export type Test = ((row: Row) => boolean) | typeof OFF;

/** Dates compare as numbers, and -0 as 0. */
export function plain(value: any): any {
  return value instanceof Date ? value.getTime() : value === 0 ? 0 : value;
}

const TYPES = ['boolean', 'number', 'string', 'object'];

/** Booleans, then numbers, then strings, then missing. */
export function compareValues(first: unknown, second: unknown): number {
  const a = plain(first);
  const b = plain(second);
  if (typeof a !== typeof b) return TYPES.indexOf(typeof a) - TYPES.indexOf(typeof b);
  return a < b ? -1 : a > b ? 1 : 0;
}

export function allOf(tests: Test[]): Test {
  const on = tests.filter((test) => test !== OFF);
  return on.length === 0 ? OFF : (row) => on.every((test) => test(row));
}

function anyOf(name: string, given: unknown): (row: Row) => boolean {
  const wanted = new Set([given].flat().map(plain));
  return ({ [name]: cell }) =>
    Array.isArray(cell) ? cell.some((tag) => wanted.has(tag)) : wanted.has(plain(cell));
}

function noneOf(name: string, values: unknown[]): Test {
  const isListed = anyOf(name, values);
  return (row) => row[name] !== null && !isListed(row);
}

function between(name: string, [a, b]: any[]): Test {
  const isReversed = a !== null && b !== null && a > b;
  return conditionOf(name, isReversed ? { gte: b, lte: a } : { gte: a, lte: b });
}

const wordLists = new Map<string, string[]>();

function wordsOf(text: string): string[] {
  if (!wordLists.has(text)) {
    const folded = text.normalize('NFD').replace(/\p{M}/gu, '').toLowerCase();
    if (wordLists.size > 5000) wordLists.clear();
    wordLists.set(text, folded.match(/[a-z0-9]+|\p{sc=Han}+/gu) ?? []);
  }
  return wordLists.get(text)!;
}

function search(columns: string[], input: string): Test {
  return allOf(
    wordsOf(input).map((typed, index, all) => {
      const isPrefix = index === all.length - 1 && input === input.trimEnd();
      const isUnspaced = typed > 'zz';
      const isFound = (word: string) =>
        isUnspaced ? word.includes(typed) : isPrefix ? word.startsWith(typed) : word === typed;
      return (row) => columns.some((name) => wordsOf(row[name] ?? '').some(isFound));
    }),
  );
}

function operatorOf(name: string, operator: string, operand: any): Test {
  if (operand === null || operand === undefined) return OFF;
  const compared = (holds: (order: number) => boolean): Test => {
    return (row) => row[name] !== null && holds(compareValues(row[name], operand));
  };
  const tests: Record<string, () => Test> = {
    eq: () => anyOf(name, operand),
    in: () => anyOf(name, operand),
    ne: () => noneOf(name, [operand]),
    notIn: () => noneOf(name, operand),
    gt: () => compared((order) => order > 0),
    gte: () => compared((order) => order >= 0),
    lt: () => compared((order) => order < 0),
    lte: () => compared((order) => order <= 0),
    between: () => between(name, operand),
    all: () => (row) => row[name] !== null && operand.every((tag: unknown) => row[name].includes(tag)),
    search: () => search([name], operand),
    missing: () => (row) => (row[name] === null) === operand,
  };
  return tests[operator]();
}

function conditionOf(name: string, condition: any): Test {
  if (condition === null || condition === undefined) return OFF;
  if (Object.getPrototypeOf(condition) !== Object.prototype) return anyOf(name, condition);
  return allOf(Object.entries(condition).map(([operator, operand]) => operatorOf(name, operator, operand)));
}

/** What one predicate asks of a row, given its constant or the current value of its input. */
export function testOf(predicate: Predicate, columns: string[], value: any): Test {
  if (value === null || value === undefined) return OFF;
  const [name] = columns;
  switch (predicate.kind) {
    case 'range':
      return Array.isArray(value) ? between(name, value) : conditionOf(name, value);
    case 'text':
      return search(columns, value);
    case 'where':
      return conditionOf(name, value[name]);
    case 'filter':
      return FILTERS[value];
    case 'match':
      if (predicate.index === 'length') return value < 0 ? OFF : (row) => row.body.length % 3 === value;
      return (row) => Object.keys(value).some((key) => row[key] !== null && row[key] >= value[key]);
    default:
      return conditionOf(name, value);
  }
}

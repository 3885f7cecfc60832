import { COLUMNS, type Predicate, type Tree } from '../descriptions.js';

/** A query is a list of terms that must all hold, which is the form that factoring and `without` speak of. */
export type Term =
  | { op: 'all' }
  | { op: 'leaf'; predicate: Predicate; columns: string[] }
  | { op: 'and' | 'or' | 'not'; of: Term[] };

export type Leaf = Term & { op: 'leaf' };

const ALL: Term = { op: 'all' };
const names = new WeakMap<Predicate, number>();
let named = 0;

function nameOf(term: Term): string {
  if (term.op === 'all') return 'all';
  if (term.op !== 'leaf') return `${term.op}(${term.of.map(nameOf).sort().join()})`;
  if (!names.has(term.predicate)) names.set(term.predicate, named++);
  return `${names.get(term.predicate)}:${term.columns.join()}`;
}

export function leavesOf(term: Term): Leaf[] {
  return term.op === 'all' ? [] : term.op === 'leaf' ? [term] : term.of.flatMap(leavesOf);
}

function and(terms: Term[]): Term {
  return terms.length > 1 ? { op: 'and', of: terms } : (terms[0] ?? ALL);
}

function distinct(terms: Term[]): Term[] {
  return [...new Map(terms.map((term) => [nameOf(term), term])).values()];
}

function except(terms: Term[], others: Term[]): Term[] {
  const taken = new Set(others.map(nameOf));
  return terms.filter((term) => !taken.has(nameOf(term)));
}

function isFedBy({ predicate }: Leaf, inputs: string[]): boolean {
  if (predicate.kind !== 'related')
    return 'input' in predicate.given && inputs.includes(predicate.given.input);
  const { tree } = predicate.target;
  const inner = termsOf(tree).flatMap(leavesOf);
  return inner.length > 0 && inner.every((leaf) => isFedBy(leaf, inputs));
}

function combine(op: 'union' | 'intersection' | 'difference', operands: Term[][]): Term[] {
  const [first, ...others] = operands;
  if (op === 'intersection') return distinct(operands.flat());
  if (op === 'difference') {
    return [...first, ...others.map((terms): Term => ({ op: 'not', of: [and(except(terms, first))] }))];
  }
  const shared = first.filter((term) => others.every((terms) => except([term], terms).length === 0));
  const branches = operands.map((terms) => and(except(terms, shared)));
  if (branches.every((branch) => branch === ALL)) return first;
  return [
    ...shared,
    { op: 'or', of: branches.flatMap((branch) => (branch.op === 'or' ? branch.of : branch)) },
  ];
}

const known = new WeakMap<Tree, Term[]>();

export function termsOf(tree: Tree): Term[] {
  if (!known.has(tree)) known.set(tree, expand(tree));
  return known.get(tree)!;
}

function expand(tree: Tree): Term[] {
  switch (tree.op) {
    case 'table':
      return [];
    case 'narrow':
      return tree.by.reduce((terms, predicate) => {
        const concerns = predicate.kind === 'where' ? COLUMNS.map((name) => [name]) : [predicate.columns];
        return [...terms, ...concerns.map((columns): Term => ({ op: 'leaf', predicate, columns }))];
      }, termsOf(tree.base));
    case 'not':
      return [{ op: 'not', of: [and(termsOf(tree.base))] }];
    case 'without': {
      const isNamed = (leaf: Leaf) =>
        isFedBy(leaf, tree.inputs) ||
        (leaf.columns.length > 0 && leaf.columns.every((name) => tree.columns.includes(name)));
      return termsOf(tree.base).filter(
        (term) => leavesOf(term).length === 0 || !leavesOf(term).every(isNamed),
      );
    }
    default:
      return combine(
        tree.op,
        tree.of.map(termsOf).map((terms) => (terms.length > 0 ? distinct(terms) : [ALL])),
      );
  }
}

import type { LiveParam } from '../reactive/param.js';
import type { SearchWord } from '../schema/analyzer.js';
import { checkLimit } from '../schema/limits.js';
import type { AnyRow } from '../schema/row-encoder.js';
import type { Scalar } from '../schema/values.js';
import type { SearchIndexDefinition } from './define-index.js';
import type { Plan } from './plan.js';

/** A predicate that is switched off. It is `absent` if an emitted `where` object did not mention its column. */
export interface OffTerm {
  readonly op: 'off';
  readonly columns: readonly string[];
  readonly absent?: boolean;
}

export const BOUNDS = ['gt', 'gte', 'lt', 'lte'] as const;
export type Bounds = { [B in (typeof BOUNDS)[number]]?: Scalar };

export interface RangeTerm extends Readonly<Bounds> {
  readonly op: 'range';
  readonly column: string;
}

/** Any of these cells, or for tags any of these tags. `null` stands for missing. */
export interface InTerm {
  readonly op: 'in';
  readonly column: string;
  readonly values: readonly (Scalar | null)[];
}

export interface WordTerm extends SearchWord {
  readonly op: 'word';
  readonly column: string;
}

/** A search as it was typed, and the words that it `means`. */
export interface TextTerm {
  readonly op: 'text';
  readonly columns: readonly string[];
  readonly text: string;
  readonly means: Term;
}

/** A custom index that builds on the built-in ones, and the conditions that its input `means`. */
export interface MatchTerm {
  readonly op: 'match';
  readonly columns: readonly string[];
  readonly means: Term;
}

/** A custom index with a structure of its own. */
export interface SearchTerm {
  readonly op: 'search';
  readonly columns: readonly string[];
  readonly index: SearchIndexDefinition;
  readonly value: unknown;
  /** Makes each emission of an object unequal to the last, as it may have been changed in place. */
  readonly emission?: symbol;
}

export interface FilterTerm {
  readonly op: 'filter';
  readonly test: (row: AnyRow) => unknown;
}

/** How big a tree is, kept on it so that limits are checked without a walk. */
interface Extent {
  readonly depth: number;
  readonly size: number;
}

export interface RelatedTerm extends Extent {
  readonly op: 'related';
  readonly column: string;
  readonly target: Plan;
}

/** `not` has exactly one operand. */
export interface GroupTerm extends Extent {
  readonly op: 'and' | 'or' | 'not';
  readonly of: readonly Term[];
}

/** A predicate fed by an observable. Each emission parses to a term without inputs. */
export interface InputTerm {
  readonly op: 'input';
  readonly kind: 'range' | 'category' | 'text' | 'where' | 'filter' | 'match';
  readonly columns: readonly string[];
  readonly param: LiveParam<Term>;
  /** What else decides how an emission is read: a custom index, or the mark of a whole `where` object. */
  readonly reader?: object;
}

/** A description of a set of rows. It names columns and holds cells, and knows no engine. */
export type Term =
  | { readonly op: 'all' }
  | OffTerm
  | RangeTerm
  | InTerm
  | WordTerm
  | TextTerm
  | MatchTerm
  | SearchTerm
  | FilterTerm
  | RelatedTerm
  | GroupTerm
  | InputTerm;

export const ALL: Term = { op: 'all' };

export function off(columns: readonly string[]): OffTerm {
  return { op: 'off', columns };
}

export function extentOver(terms: readonly Term[]): Extent {
  let depth = 1;
  let size = 1;
  for (const term of terms) {
    if ('depth' in term) depth = Math.max(depth, term.depth + 1);
    size += 'size' in term ? term.size : 1;
  }
  checkLimit('queryDepth', depth, 'levels of nesting in a query');
  checkLimit('queryTerms', size, 'terms in a query');
  return { depth, size };
}

export function group(op: GroupTerm['op'], of: readonly Term[]): Term {
  if (of.length === 1 && op !== 'not') return of[0];
  const { depth, size } = extentOver(of);
  return { op, of, depth, size };
}

export function allOf(terms: readonly Term[]): Term {
  return terms.length === 0 ? ALL : group('and', terms);
}

/** The terms that a term is the intersection of. */
export function conjunctsOf(term: Term): readonly Term[] {
  return term.op === 'and' ? term.of : [term];
}

export function columnsOf(term: Term): readonly string[] {
  return 'column' in term ? [term.column] : 'columns' in term ? term.columns : [];
}

/** The predicates under a term's set operators. */
export function leavesOf(term: Term): Term[] {
  return 'of' in term ? term.of.flatMap(leavesOf) : [term];
}

export function isFilter(term: Term): boolean {
  return term.op === 'filter' || (term.op === 'input' && term.kind === 'filter');
}

export function holdsFilter(term: Term): boolean {
  return 'of' in term ? term.of.some(holdsFilter) : isFilter(term);
}

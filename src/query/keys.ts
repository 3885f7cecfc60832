import type { Param } from '../reactive/param.js';
import { type Plan, windowParams } from './plan.js';
import type { Term } from './term.js';

const ids = new WeakMap<object, number>();
const keys = new WeakMap<Term, string>();
let nextId = 0;

function idOf(thing: object): string {
  if (!ids.has(thing)) ids.set(thing, nextId++);
  return `#${ids.get(thing)}`;
}

function literal(value: unknown): string {
  return typeof value === 'string' ? JSON.stringify(value) : String(value);
}

function paramKey(param: Param<unknown>): string {
  return param.stream ? idOf(param.stream) : JSON.stringify(param.value);
}

/** Equal for terms that select the same rows by construction, whatever their inputs go on to emit. */
export function keyOf(term: Term): string {
  if (!keys.has(term)) keys.set(term, spell(term));
  return keys.get(term)!;
}

function spell(term: Term): string {
  switch (term.op) {
    case 'all':
      return 'all';
    case 'off':
      return `off${JSON.stringify(term.columns)}`;
    case 'range':
      return `range(${[term.column, term.gt, term.gte, term.lt, term.lte].map(literal).join()})`;
    case 'in':
      return `in(${literal(term.column)},${term.values.map(literal).join()})`;
    case 'word':
      return `word${JSON.stringify([term.column, term.word, term.prefix, term.inside])}`;
    case 'text':
    case 'match':
      return `${term.op}(${keyOf(term.means)})`;
    case 'search':
      return `search(${idOf(term.index)},${term.emission ? idOf(term) : literal(term.value)})`;
    case 'filter':
      return `filter${idOf(term.test)}`;
    case 'related':
      return `related(${literal(term.column)},${idOf(term.target.backend)},${planKey(term.target)})`;
    case 'input':
      return `${term.kind}(${JSON.stringify(term.columns)}${idOf(term.param.stream)}${term.reader ? idOf(term.reader) : ''})`;
    default:
      return `${term.op}(${term.of.map(keyOf).sort().join()})`;
  }
}

export function windowKey(plan: Plan): string {
  return `${windowParams(plan).map(paramKey).join()}${plan.offset ? ' offset' : ''}${plan.limit ? ' limit' : ''}`;
}

function planKey(plan: Plan): string {
  return `${plan.terms.map(keyOf).sort().join()};${windowKey(plan)}`;
}

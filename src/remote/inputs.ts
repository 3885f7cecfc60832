import { keyOf } from '../query/keys.js';
import { type Plan, windowParams } from '../query/plan.js';
import { type Read, readParams } from '../query/reads.js';
import { Feed } from '../reactive/feed.js';
import type { LiveParam, Param, ParamReader } from '../reactive/param.js';
import { predicatesOf } from './portable.js';

/** The live value of an input, read one way. All the subscriptions that read it that way share it. */
export interface SharedInput {
  readonly id: number;
  readonly feed: Feed;
}

/** A param, and what it has in common with those that always have the same value. */
type Use = readonly [param: Param<unknown>, identity: unknown];

function usesOf(plan: Plan, read: Read): Use[] {
  const predicates = predicatesOf(plan);
  const plans = [plan, ...predicates.flatMap((term) => (term.op === 'related' ? term.target : []))];
  return [
    ...predicates.flatMap((term): Use[] => (term.op === 'input' ? [[term.param, keyOf(term)]] : [])),
    ...[...plans.flatMap(windowParams), ...readParams(read)].map((param): Use => [param, param]),
  ];
}

/** The inputs that a table's subscriptions listen to. */
export class Inputs {
  private readonly open = new Map<unknown, SharedInput & { readonly listeners: Set<() => void> }>();
  /** Never 0, so that an id can stand in for a stream. */
  private nextId = 1;

  /** Calls `listener` after each change of an input of the read, until `leave`. Call it within a hold. */
  join(
    plan: Plan,
    read: Read,
    listener: () => void,
  ): { inputs: Map<Param<unknown>, SharedInput>; leave: () => void } {
    const uses = usesOf(plan, read).filter(([param]) => param.stream);
    const inputs = new Map<Param<unknown>, SharedInput>();
    for (const [param, identity] of uses) {
      const input = this.open.get(identity) ?? this.start(param as LiveParam<unknown>);
      this.open.set(identity, input);
      input.listeners.add(listener);
      inputs.set(param, input);
    }
    const leave = (): void => {
      for (const [, identity] of uses) {
        const input = this.open.get(identity);
        if (!input?.listeners.delete(listener) || input.listeners.size > 0) continue;
        this.open.delete(identity);
        input.feed.close();
      }
    };
    return { inputs, leave };
  }

  private start(param: LiveParam<unknown>): SharedInput & { listeners: Set<() => void> } {
    const listeners = new Set<() => void>();
    const feed = new Feed(param, () => listeners.forEach((listener) => listener()));
    return { id: this.nextId++, feed, listeners };
  }
}

/** The same read with its input, if it has one, replaced by that input's value. */
export function resolveRead<R extends Read>(read: R, valueOf: ParamReader): R {
  return mapReadParam(read, (param) => ({ value: valueOf(param) }));
}

export function mapReadParam<R extends Read>(read: R, map: <T>(param: Param<T>) => Param<T>): R {
  if (read.kind === 'facet') return { ...read, keep: map(read.keep) };
  if (read.kind === 'histogram') return { ...read, bins: map(read.bins) };
  return read.kind === 'indexOf' ? { ...read, key: map(read.key) } : read;
}

import { equal } from '../schema/values.js';
import { type LiveParam, type Param, type ParamReader, readSource } from './param.js';
import { prepare } from './scheduler.js';
import { Source } from './source.js';

/** The live, checked value of a param. Make one within a hold, and `close` it when done. */
export class Feed<T = unknown> {
  state: 'pending' | 'ready' | 'failed' = 'pending';
  /** Set while `state` is `'ready'`. */
  value!: T;
  error: unknown = undefined;
  private readonly source: Source | undefined;
  private readonly listener: () => void = () => {};

  /** `onChange` runs in the prepare phase, and not for a value equal to the last. */
  constructor(param: Param<T>, onChange: () => void) {
    if (!param.stream) {
      this.state = 'ready';
      this.value = param.value;
      return;
    }
    let queued = false;
    const refresh = (): void => {
      queued = false;
      if (this.update(param)) onChange();
    };
    this.listener = () => {
      if (!queued) prepare(refresh);
      queued = true;
    };
    this.source = Source.join(param.stream, this.listener);
    this.update(param);
  }

  close(): void {
    this.source?.leave(this.listener);
  }

  private update(param: LiveParam<T>): boolean {
    try {
      const current = readSource(param, this.source!);
      if (!current || (this.state === 'ready' && equal(current.value, this.value))) return false;
      this.state = 'ready';
      this.value = current.value;
    } catch (error) {
      this.state = 'failed';
      this.error = error;
    }
    return true;
  }
}

/** Whether every feed has a value. Throws the error of one that has failed. */
export function allReady(feeds: readonly Feed[]): boolean {
  let ready = true;
  for (const feed of feeds) {
    if (feed.state === 'failed') throw feed.error;
    if (feed.state === 'pending') ready = false;
  }
  return ready;
}

/** Feeds for some params, and a reader of their current values. */
export function feedReader(
  params: readonly Param<unknown>[],
  open: (param: Param<unknown>) => Feed,
): ParamReader {
  const feeds = new Map(params.filter((param) => param.stream).map((param) => [param, open(param)]));
  return <T>(param: Param<T>) => (param.stream ? (feeds.get(param)!.value as T) : param.value);
}

/** A back end in memory answers at once. Its answers pass straight on, since a promise costs more than the work. */
export type Awaitable<T> = T | Promise<T>;

/** Not `instanceof`, since Zone.js and others replace the global `Promise`. */
export function isPending<T>(value: Awaitable<T>): value is Promise<T> {
  return typeof (value as Promise<T> | undefined)?.then === 'function';
}

export function after<T, R>(value: Awaitable<T>, next: (value: T) => Awaitable<R>): Awaitable<R> {
  return isPending(value) ? value.then(next) : next(value);
}

/** Like `Promise.all`, but it rejects only once nothing is running. */
export function allOf<T extends unknown[]>(values: { [I in keyof T]: Awaitable<T[I]> }): Awaitable<T> {
  if (!values.some(isPending)) return values as T;
  return Promise.all(values).catch(async (error: unknown) => {
    await Promise.allSettled(values);
    throw error;
  }) as Promise<T>;
}

import type { AnyRow } from '../schema/row-encoder.js';

export type Reader<T = unknown> = (at: number) => T;

const blanks: object[] = [];

/** Its objects are as plain as `{}`, but the engine learns their size and so need not grow each one. */
export function blankFor<T = AnyRow>(properties: number): new () => T {
  return (blanks[properties] ??= Object.assign(nameless(), { prototype: Object.prototype })) as never;
}

/** A debugger would label the objects with any name that it could infer for their constructor. */
function nameless(): () => void {
  return function () {};
}

/** Makes plain objects of one shape, each property from its own reader. */
export function objectMaker(names: readonly string[], readers: readonly Reader[]): Reader<AnyRow> {
  // Assigning to `__proto__` or the like would not make an ordinary property.
  if (names.some((name) => name in Object.prototype)) {
    return (at) => Object.fromEntries(names.map((name, i) => [name, readers[i](at)]));
  }
  const count = names.length;
  const Blank = blankFor(count);
  // An engine learns one name and one reader per line of code, so these lines are six times as fast as the loop.
  return (at) => {
    const made = new Blank();
    if (count > 0) made[names[0]] = readers[0](at);
    if (count > 1) made[names[1]] = readers[1](at);
    if (count > 2) made[names[2]] = readers[2](at);
    if (count > 3) made[names[3]] = readers[3](at);
    if (count > 4) made[names[4]] = readers[4](at);
    if (count > 5) made[names[5]] = readers[5](at);
    if (count > 6) made[names[6]] = readers[6](at);
    if (count > 7) made[names[7]] = readers[7](at);
    if (count > 8) made[names[8]] = readers[8](at);
    if (count > 9) made[names[9]] = readers[9](at);
    if (count > 10) made[names[10]] = readers[10](at);
    if (count > 11) made[names[11]] = readers[11](at);
    for (let i = 12; i < count; i++) made[names[i]] = readers[i](at);
    return made;
  };
}

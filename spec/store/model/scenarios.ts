import fc from 'fast-check';
import { LAYOUTS } from '../support.js';

export const IDS = ['a', 'b', 'c'];
export const TEAM = 't';

const id = fc.constantFrom(...IDS);
const layout = fc.constantFrom(...LAYOUTS);
const pin = fc.option(layout, { nil: undefined, freq: 2 });
const links = fc.record({ friends: fc.array(id, { maxLength: 3 }), team: fc.constantFrom(TEAM, null) });

const write = fc.oneof(
  { weight: 3, arbitrary: fc.record({ op: fc.constant('put'), id, links, pin }) },
  {
    weight: 3,
    arbitrary: fc.record({ op: fc.constant('update'), id, links: fc.oneof(links, fc.constant({})), pin }),
  },
  { weight: 2, arbitrary: fc.record({ op: fc.constant('delete'), id }) },
  fc.record({ op: fc.constant('team'), lead: id }),
);

const action = fc.oneof(
  { weight: 6, arbitrary: write },
  { weight: 2, arbitrary: fc.record({ op: fc.constant('get'), id }) },
  { weight: 2, arbitrary: fc.record({ op: fc.constant('relayout'), id, layout }) },
  fc.record({ op: fc.constant('settle') }),
);

/** A few records that exist at the start, and what each of several processes then does to them. */
export function scenarios(actionsEach: number) {
  return fc.record({
    layout: fc.constantFrom('auto', 'embed', 'embed', 'reference'),
    maxLinks: fc.constantFrom(1, 1000),
    /** A policy that changes its mind with almost every write. */
    isFickle: fc.boolean(),
    /** Process 1 keeps a live table. */
    isLive: fc.boolean(),
    /** Process 2 uses the store of process 1, so their steps on one key can share a swap. */
    isStoreShared: fc.boolean(),
    start: fc.tuple(links, links, links),
    processes: fc.array(fc.array(action, { minLength: 1, maxLength: actionsEach }), {
      minLength: 2,
      maxLength: 3,
    }),
    /** Which waiting step goes next, and for how many steps its process then keeps the turn. */
    schedule: fc.array(fc.tuple(fc.nat(11), fc.constantFrom(1, 1, 2, 5, 30)), {
      minLength: 20,
      maxLength: 60,
    }),
  });
}

type ValueOf<A> = A extends fc.Arbitrary<infer T> ? T : never;
export type Action = ValueOf<typeof action>;
export type Scenario = ValueOf<ReturnType<typeof scenarios>>;

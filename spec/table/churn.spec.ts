import { BehaviorSubject } from 'rxjs';
import { column, table, transaction } from 'rx-sluice';
import { expect, it } from 'vitest';
import { memoryInUse } from '../observe.js';

const SIZE = 300;
const ROUNDS = 12_000;

/** No value is ever used twice, and each is long enough that a leak of them would show. */
function rowAt(n: number) {
  const word = `${'x'.repeat(200)}${n}`;
  return { id: n, name: word, kind: `k${word}`, tags: [`t${word}`], text: `note ${word}` };
}

function watched() {
  const rows = table({
    id: column.number({ key: true }),
    name: column.string({ unique: true }),
    kind: column.category(),
    tags: column.tags(),
    text: column.text(),
  });
  rows.insertMany(Array.from({ length: SIZE }, (_, n) => rowAt(n)));
  const range = new BehaviorSubject([0, Infinity]);
  const query = rows.range('id', range).text('text', 'note');
  const few = query.orderBy('id', 'desc').limit(3);
  const held: unknown[] = [];
  query.changes$().subscribe((diff) => (held[0] ??= diff));
  for (const live of [
    few.rows$(),
    few.groupBy$(['kind', 'tags']),
    query.min$('id'),
    rows.related('id', few).count$(),
  ]) {
    live.subscribe();
  }
  return { rows, range, held };
}

const CHURNS: Record<string, (subject: ReturnType<typeof watched>, n: number) => void> = {
  'inserts and deletes': ({ rows }, n) =>
    transaction(() => {
      rows.insert(rowAt(n));
      rows.deleteBy('id', n - SIZE);
    }),
  updates: ({ rows }, n) => rows.upsert({ ...rowAt(n), id: n % SIZE }),
  'refused writes': ({ rows }, n) => expect(() => rows.insert({ ...rowAt(n), id: 0 })).toThrow('unique'),
  'moves of a slider': ({ range }, n) => range.next([(n * 97) % SIZE, n]),
  'subscriptions to new queries': ({ rows, range }, n) =>
    rows.range('id', range).text('text', `note ${n}`).count$().subscribe().unsubscribe(),
};

it.each(Object.entries(CHURNS))(
  'endless %s take steady memory, with the first diff held',
  async (_, churn) => {
    const subject = watched();
    let n = SIZE;
    const memoryAfter = (rounds: number) => {
      for (const end = n + rounds; n < end; n++) churn(subject, n);
      return memoryInUse();
    };
    const warm = await memoryAfter(ROUNDS / 4);
    // A leak of 200 bytes a round would come to 2.4 MB.
    expect((await memoryAfter(ROUNDS)) - warm).toBeLessThan(2_000_000);
    expect([subject.rows.count(), subject.held.length]).toEqual([SIZE, 1]);
  },
);

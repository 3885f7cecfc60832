import { Subject } from 'rxjs';
import { auditDiffs, column, fromRows } from 'rx-sluice';
import { afterEach, expect, it, vi } from 'vitest';
import { Dictionary } from '../../src/storage/dictionary.js';
import { expectRefusal } from '../observe.js';
import { Replay } from '../replay.js';
import { assertSame } from '../same.js';

/* Enough distinct values that loads, lookups and compaction take the paths of a large table. */
const SIZE = 10_000;

const schema = {
  id: column.number({ key: true }),
  email: column.string({ unique: true }),
  score: column.number({ nullable: true }),
  tags: column.tags({ nullable: true }),
  title: column.text(),
};

function rowAt(n: number) {
  return {
    id: (n * 7919) % 100_003,
    email: `user${n}@example.com`,
    score: n % 11 === 0 ? null : n % 100,
    tags: n % 13 === 0 ? null : [`t${n}`, `t${n % 5}`].slice(n % 3),
    title: `w${n % 50} item${n}`,
  };
}

type Row = ReturnType<typeof rowAt>;

const rowsFrom = (first: number, count = SIZE) => Array.from({ length: count }, (_, i) => rowAt(first + i));
const isShown = ({ score }: Row) => score !== null && score >= 20;

/** A table with subscribers, and a check of every way to read it against plain rows. */
function watched() {
  const users = fromRows(schema, rowsFrom(0));
  const shown = users.range('score', { gte: 20 });
  const [prompt, audited, frame] = [new Replay(), new Replay(), new Subject<void>()];
  const problems: unknown[] = [];
  const follow = (replay: Replay) => (diff: any) => {
    try {
      replay.apply(diff);
    } catch (error) {
      problems.push(error);
    }
  };
  let latest: readonly unknown[] = [];
  shown.changes$().subscribe(follow(prompt));
  shown
    .changes$()
    .pipe(auditDiffs(() => frame))
    .subscribe(follow(audited));
  shown.rows$().subscribe((rows) => (latest = rows));

  const check = (rows: Row[]) => {
    frame.next();
    expect(problems).toEqual([]);
    assertSame(users.toArray(), rows);
    for (const result of [latest, [...prompt.rows.values()], [...audited.rows.values()]])
      assertSame(result, rows.filter(isShown));
    for (const row of rows.filter((_, i) => i % 997 === 0)) {
      assertSame([users.get(row.id), users.findBy('email', row.email)], [row, row]);
      assertSame(users.text('title', `${row.title} `).toArray(), [row]);
    }
    const emails = rows.map(({ email }) => email).sort();
    assertSame(
      users.orderBy('email').select(['email']).toArray(),
      emails.map((email) => ({ email })),
    );
    expect(users.category('tags', 't3').count()).toBe(rows.filter(({ tags }) => tags?.includes('t3')).length);
  };
  check(rowsFrom(0));
  return { users, check, latest: () => latest };
}

afterEach(() => vi.restoreAllMocks());

it('keeps the dictionaries through a compaction that updates cause, and unchanged rows stay the same objects', () => {
  const keptFor = vi.spyOn(Dictionary.prototype, 'keptFor');
  const { users, check, latest } = watched();
  const untouched = () => latest().filter((row: any) => row.score >= 90);
  const before = untouched();
  users.updateMany({ score: { lt: 90 } }, { score: 25 });
  expect(keptFor.mock.results.map(({ value }, i) => value === keptFor.mock.contexts[i])).toEqual([
    true,
    true,
    true,
  ]);
  check(rowsFrom(0).map((row) => (row.score !== null && row.score < 90 ? { ...row, score: 25 } : row)));
  expect(untouched().filter((row, i) => row !== before[i])).toEqual([]);
});

it('makes new dictionaries once many values are gone', () => {
  const keptFor = vi.spyOn(Dictionary.prototype, 'keptFor');
  const { users, check } = watched();
  const rows = [...rowsFrom(0, 1000), ...rowsFrom(SIZE)];
  users.replaceAll(rows);
  expect(keptFor.mock.results.map(({ value }, i) => value === keptFor.mock.contexts[i])).toEqual([
    false,
    false,
    false,
  ]);
  check(rows);
});

it('merges diffs across several compactions', () => {
  const { users, check } = watched();
  const rows = rowsFrom(500).map((row, i) => (i % 3 === 0 ? { ...row, score: 99 } : row));
  users.replaceAll(rowsFrom(0).reverse());
  users.replaceAll(rows);
  check(rows);
});

it('refuses a bulk write with a late duplicate or bad value, names its row, and loses nothing', () => {
  const { users, check } = watched();
  const reordered = rowsFrom(0).reverse();
  const late = rowAt(SIZE);
  expectRefusal(
    () => users.replaceAll([...reordered, { ...late, id: rowAt(77).id }]),
    'DUPLICATE_KEY',
    '"id"',
  );
  expectRefusal(
    () => users.replaceAll([...reordered, { ...late, title: 5 as any }]),
    'INVALID_VALUE',
    `Row ${SIZE}`,
  );
  expectRefusal(
    () => users.insertMany([...rowsFrom(SIZE), { ...rowAt(9), id: -1 }]),
    'DUPLICATE_KEY',
    'user9@',
  );
  check(rowsFrom(0));
});

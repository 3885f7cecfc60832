import { computed, effect, signal } from '@preact/signals-core';
import { batch, column, fromRows, split } from 'rx-sluice';
import { expect, it } from 'vitest';

const drinks = () =>
  fromRows({ kind: column.category(), price: column.number() }, [
    { kind: 'tea', price: 1 },
    { kind: 'tea', price: 2 },
    { kind: 'cocoa', price: 4 },
  ]);

it('takes a Preact signal as an input, and lets go of it', () => {
  let watchers = 0;
  const kind = signal<string | null>('tea', {
    watched: () => watchers++,
    unwatched: () => watchers--,
  });
  const query = drinks().category('kind', kind);
  expect([query.count(), watchers]).toEqual([2, 0]);

  const counts: number[] = [];
  const subscription = query.count$().subscribe((count) => counts.push(count));
  kind.value = 'cocoa';
  kind.value = null;
  expect([counts, watchers]).toEqual([[2, 1, 3], 1]);
  subscription.unsubscribe();
  expect(watchers).toBe(0);
});

it('takes signals in where, without, limit and split, and changes them in one step', () => {
  const [kind, least] = [signal('tea'), signal(0)];
  const { price } = split(computed(() => ({ price: { gte: least.value } })));
  const query = drinks().where({ kind, price });
  const sums: number[] = [];
  query.sum$('price').subscribe((sum) => sums.push(sum));
  batch(() => {
    least.value = 2;
    kind.value = 'cocoa';
  });
  expect(sums).toEqual([3, 4]);
  expect(query.without(kind).limit(signal(1)).toArray()).toEqual([{ kind: 'tea', price: 2 }]);
});

it('does not rerun the effect in which a query was subscribed', () => {
  const kind = signal('tea');
  const seen: number[] = [];
  const stop = effect(() => {
    const subscription = drinks()
      .category('kind', kind)
      .count$()
      .subscribe((count) => seen.push(count));
    return () => subscription.unsubscribe();
  });
  kind.value = 'cocoa';
  stop();
  expect(seen).toEqual([2, 1]);
});

import { BehaviorSubject, map } from 'rxjs';
import { column, combine, difference, fromRows, split, table, union } from 'rx-sluice';
import { describe, expect, it } from 'vitest';
import { brief, expectRefusal, ids, record } from '../observe.js';

describe('a user directory', () => {
  const directory = () =>
    fromRows(
      {
        id: column.number({ key: true }),
        email: column.string({ unique: true, parse: (raw: string) => raw.trim().toLowerCase() }),
        role: column.category(['admin', 'member']),
        follows: column.tags(),
      },
      [
        { id: 1, email: 'One@example.com', role: 'admin', follows: [] },
        { id: 2, email: 'two@example.com', role: 'member', follows: [1, 3] },
        { id: 3, email: 'three@example.com', role: 'member', follows: [2] },
      ],
    );

  it('gives an address to one user at a time', () => {
    const users = directory();
    const newcomer = { id: 4, email: ' ONE@example.com', role: 'member', follows: [] } as const;
    expectRefusal(() => users.insert(newcomer), 'DUPLICATE_KEY', '"email"', 'one@example.com');
    users.updateBy('email', 'one@example.com', { email: 'first@example.com' });
    users.insert(newcomer);
    expect(['one', 'first'].map((name) => users.findBy('email', `${name}@example.com`)?.id)).toEqual([4, 1]);
  });

  it('follows who follows an admin, without a glitch when the role changes hands', () => {
    const users = directory();
    const followers = record(users.related('follows', users.where({ role: 'admin' })).changes$());
    for (const [from, to] of [
      [1, 3],
      [3, 2],
    ]) {
      users.transaction(() => {
        users.updateBy('id', from, { role: 'member' });
        users.updateBy('id', to, { role: 'admin' });
      });
    }
    expect(followers.values.map(brief)).toEqual(['+2', '+3 -2']);
  });
});

describe('a product catalogue', () => {
  const catalogue = () =>
    fromRows(
      {
        id: column.string({ key: true }),
        name: column.text(),
        brand: column.category(),
        price: column.number(),
        stock: column.number(),
      },
      [
        { id: 'A', name: 'Oak table', brand: 'north', price: 240, stock: 2 },
        { id: 'B', name: 'Oak stool', brand: 'south', price: 39.9, stock: 1 },
        { id: 'C', name: 'Pine table', brand: 'south', price: 120, stock: 0 },
        { id: 'D', name: 'Oak shelf', brand: 'north', price: 75, stock: 9 },
      ],
    );

  it('draws a page, its total and its facets from one form', () => {
    const products = catalogue();
    const form = new BehaviorSubject<{
      search?: string;
      brands?: string[];
      price?: [number, number];
      skip?: number;
    }>({});
    const { search, brands, price, skip } = split(form);
    const found = difference(
      products.text('name', search).category('brand', brands).range('price', price),
      products.where({ stock: 0 }),
    );
    const pages = record(
      combine({
        page: found.orderBy('price').limit(2).offset(skip).rows$().pipe(map(ids)),
        total: found.count$(),
        brands: found
          .without('brand')
          .facet$('brand', { keep: brands })
          .pipe(map((all) => all.map(({ count }) => count))),
      }),
    );
    form.next({ skip: 2 });
    form.next({ search: 'oa', brands: ['south'], price: [0, 100] });
    products.updateBy('id', 'B', { stock: 0 });
    expect(pages.values).toEqual([
      { page: 'BD', total: 3, brands: [2, 1] },
      { page: 'A', total: 3, brands: [2, 1] },
      { page: 'B', total: 1, brands: [1, 1] },
      { page: '', total: 0, brands: [1, 0] },
    ]);
  });

  it('takes an order whole or not at all', () => {
    const products = catalogue();
    const stock = record(products.sum$('stock'));
    const order = (...skus: string[]) =>
      products.transaction(() => {
        for (const sku of skus) {
          const left = products.get(sku)!.stock;
          if (left === 0) throw new RangeError(`${sku} is sold out`);
          products.updateBy('id', sku, { stock: left - 1 });
        }
      });
    expect(() => order('A', 'B', 'B')).toThrow('B is sold out');
    order('A', 'B');
    expect(stock.values).toEqual([12, 10]);
  });
});

describe('a session registry', () => {
  it('expires sessions as the clock moves, while they are opened and renewed', () => {
    const sessions = table({
      token: column.string({ key: true }),
      user: column.number(),
      expires: column.date(),
    });
    const clock = new BehaviorSubject(0);
    const expired = sessions.range('expires', clock.pipe(map((now) => ({ lte: now }))));
    expired.exists$().subscribe((any) => any && expired.delete());
    const [online, next] = [record(sessions.count$()), record(sessions.min$('expires'))];

    const expiries = new Map<string, number>();
    for (let now = 1; now <= 1500; now++) {
      const token = `t${now % 5 === 0 ? now - 3 : now}`;
      sessions.upsert({ token, user: now % 7, expires: now + 30 });
      expiries.set(token, now + 30);
      clock.next(now);
      for (const [held, expires] of expiries) if (expires <= now) expiries.delete(held);
      expect([online.values.at(-1), next.values.at(-1)!.getTime()]).toEqual([
        expiries.size,
        Math.min(...expiries.values()),
      ]);
    }
    expect(sessions.get('t1')).toBeUndefined();
  });
});

describe('feature flags', () => {
  it('tell a client only what a new configuration changes for it', () => {
    const flags = table({
      id: column.string({ key: true }),
      forAll: column.boolean(),
      groups: column.tags(),
      settings: column.json<{ size: number }>({ nullable: true }),
    });
    const groups = new BehaviorSubject<string[]>([]);
    const enabled = record(union(flags.where({ forAll: true }), flags.category('groups', groups)).changes$());
    const configure = (size: number, isReleased: boolean) =>
      flags.replaceAll([
        { id: 'a', forAll: true, groups: [], settings: { size } },
        { id: 'b', forAll: isReleased, groups: ['beta'] },
      ]);
    configure(1, false);
    configure(1, false);
    groups.next(['beta']);
    configure(2, false);
    groups.next([]);
    configure(2, true);
    expect(enabled.values.map(brief)).toEqual(['', '+a', '+b', '~a', '-b', '+b']);
  });
});

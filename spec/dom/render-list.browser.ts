import { describe, expect, it } from 'vitest';
import { pagesWith } from './page.js';

// The callbacks of `page.evaluate` run in the page, where these are globals.
declare const {
  batch,
  column,
  fc,
  fromRows,
  renderList,
  rx,
  list,
  items,
  renderer,
  texts,
  touched,
  order$,
}: any;

const openPage = pagesWith(`
  export * from './index.ts'; export * from './dom/index.ts';
  export * as rx from 'rxjs'; export { default as fc } from 'fast-check';`);

async function open() {
  const page = await openPage('<ul id=list></ul>');
  await page.evaluate(() => {
    const observer = new MutationObserver(() => {});
    observer.observe(list, { childList: true });
    const update = (item: HTMLElement, row: any) => (item.textContent = `${row.id}=${row.n}`);
    const schema = { id: column.string({ key: true }), n: column.number() };
    Object.assign(globalThis, {
      items: fromRows(
        schema,
        ['a', 'b', 'c', 'd'].map((id, n) => ({ id, n })),
      ),
      order$: new rx.BehaviorSubject('asc'),
      renderer: {
        update,
        create(row: any) {
          const item = Object.assign(document.createElement('li'), { tabIndex: 0 });
          update(item, row);
          return item;
        },
      },
      texts: () => Array.from(list.children, (item: Element) => item.textContent).join(' '),
      touched: () =>
        observer
          .takeRecords()
          .flatMap(({ addedNodes, removedNodes }) => [
            ...Array.from(removedNodes, (node) => `-${node.textContent![0]}`),
            ...Array.from(addedNodes, (node) => `+${node.textContent![0]}`),
          ])
          .join(' '),
    });
  });
  return page;
}

describe('renderList', () => {
  it('touches only the nodes that changed', async () => {
    const steps = await (
      await open()
    ).evaluate(() => {
      items.orderBy('n').changes$().subscribe(renderList(list, renderer));
      touched();
      return [
        () => items.insert({ id: 'e', n: 1.5 }),
        () => items.deleteBy('id', 'c'),
        () => items.updateBy('id', 'b', { n: 1.2 }),
        () => items.updateBy('id', 'a', { n: 9 }),
        () => items.updateBy('id', 'a', { n: 0 }),
      ].map((write) => {
        write();
        return [texts(), touched()];
      });
    });
    expect(steps).toEqual([
      ['a=0 b=1 e=1.5 c=2 d=3', '+e'],
      ['a=0 b=1 e=1.5 d=3', '-c'],
      ['a=0 b=1.2 e=1.5 d=3', ''],
      ['b=1.2 e=1.5 d=3 a=9', '-a +a'],
      ['a=0 b=1.2 e=1.5 d=3', '-a +a'],
    ]);
  });

  it.each([true, false])('keeps the focus of a row that moves (moveBefore: %s)', async (canMove) => {
    const result = await (
      await open()
    ).evaluate((hasMoveBefore) => {
      if (!hasMoveBefore) list.moveBefore = undefined;
      items.orderBy('n', order$).changes$().subscribe(renderList(list, renderer));
      const focused = list.children[1];
      let blurs = 0;
      focused.focus();
      focused.onblur = () => blurs++;
      order$.next('desc');
      items.updateBy('id', 'b', { n: 9 });
      items.updateBy('id', 'b', { n: -1 });
      return [texts(), document.activeElement === focused, blurs];
    }, canMove);
    expect(result).toEqual(['d=3 c=2 a=0 b=-1', true, 0]);
  });

  it('shows nothing of the last query after a restart, and keeps the nodes of equal rows', async () => {
    const steps = await (
      await open()
    ).evaluate(() => {
      const query$ = new rx.BehaviorSubject(items.range('n', [0, 1]));
      query$.pipe(rx.switchMap((query: any) => query.changes$())).subscribe(renderList(list, renderer));
      touched();
      return [
        items.range('n', [1, 2]),
        fromRows(items.schema, [{ id: 'b', n: 7 }]),
        items.range('n', [8, 9]),
      ].map((query) => {
        query$.next(query);
        return [texts(), touched()];
      });
    });
    expect(steps).toEqual([
      ['b=1 c=2', '-a +c'],
      ['b=7', '-b -c +b'],
      ['', '-b'],
    ]);
  });

  it('replaces what an earlier list drew, and leaves other children alone', async () => {
    const shown = await (
      await open()
    ).evaluate(() => {
      list.innerHTML = '<li>head';
      items.limit(2).changes$().subscribe(renderList(list, renderer)).unsubscribe();
      list.insertAdjacentHTML('beforeend', '<li>foot');
      items.offset(3).changes$().subscribe(renderList(list, renderer));
      items.insert({ id: '<b>', n: 4 });
      return texts();
    });
    expect(shown).toBe('head d=3 <b>=4 foot');
  });

  it('reads only the rows that changed', async () => {
    const shown = await (
      await open()
    ).evaluate(() => {
      const observer = renderList(list, renderer);
      items
        .orderBy('n')
        .changes$()
        .subscribe((diff: any) => {
          if (!diff.reset) diff.current.keys = diff.current[Symbol.iterator] = undefined;
          observer.next(diff);
        });
      items.insert({ id: 'e', n: 1.5 });
      items.updateBy('id', 'a', { n: 9 });
      items.deleteBy('id', 'c');
      return texts();
    });
    expect(shown).toBe('b=1 e=1.5 d=3 a=9');
  });

  it('leaves an updated row above a child that was put below it', async () => {
    const result = await (
      await open()
    ).evaluate(() => {
      items.changes$().subscribe(renderList(list, renderer));
      list.children[1].insertAdjacentHTML('afterend', '<li>note');
      touched();
      items.updateMany({ n: { gt: 0 } }, { n: 7 });
      return [texts(), touched()];
    });
    expect(result).toEqual(['a=0 b=7 note c=7 d=7', '']);
  });

  it('follows rows by a date key', async () => {
    const result = await (
      await open()
    ).evaluate(() => {
      const days = fromRows({ id: column.date({ key: true }), n: column.number() }, [
        { id: 0, n: 1 },
        { id: 1, n: 2 },
      ]);
      days.changes$().subscribe(renderList(list, renderer));
      const second = list.children[1];
      days.deleteBy('id', 0);
      days.updateBy('id', 1, { n: 3 });
      return [list.children.length, list.firstChild === second, second.textContent.endsWith('=3')];
    });
    expect(result).toEqual([1, true, true]);
  });

  it('recovers from a create that throws, and from a diff that it missed', async () => {
    const result = await (
      await open()
    ).evaluate(() => {
      const diffs: unknown[] = [];
      items.changes$().subscribe((diff: unknown) => diffs.push(diff));
      items.insert({ id: 'bad', n: 0 });
      items.deleteBy('id', 'bad');
      items.insert({ id: 'e', n: 4 });
      items.deleteBy('id', 'a');
      const observer = renderList(list, {
        create: (row: any) => (row.id === 'bad' ? 'text' : renderer.create(row)),
      });
      return [0, 1, 2, 4].map((i) => {
        try {
          observer.next(diffs[i]);
          return texts();
        } catch (error: any) {
          return error.code;
        }
      });
    });
    expect(result).toEqual(['a=0 b=1 c=2 d=3', 'INVALID_VALUE', 'a=0 b=1 c=2 d=3', 'b=1 c=2 d=3 e=4']);
  });

  it('matches the query after any history', async () => {
    const report = await (
      await open()
    ).evaluate(() => {
      const write = fc.tuple(fc.constantFrom(...'abcdefghijkl'.split('')), fc.integer({ min: -3, max: 12 }));
      const step = fc.tuple(
        fc.array(write, { maxLength: 5 }),
        fc.constantFrom('asc', 'asc', 'asc', 'desc'),
        fc.nat(7),
      );
      const property = fc.property(
        fc.array(step),
        fc.boolean(),
        fc.boolean(),
        fc.nat(3),
        (steps: any[], updates: boolean, moves: boolean, shape: number) => {
          list.moveBefore = moves ? (Element.prototype as any).moveBefore : undefined;
          const ordered = items.orderBy('n', order$);
          // The last hides its sort key, so that rows move and read the same.
          const query = [ordered.limit(8), ordered, items.range('n', [2, 9]), ordered.select(['id'])][shape];
          const subscription = query
            .changes$()
            .subscribe(renderList(list, updates ? renderer : { create: renderer.create }));
          const agrees = steps.every(([writes, direction, focus]) => {
            list.children[focus]?.focus();
            const focused = document.activeElement!;
            batch(() => {
              for (const [id, n] of writes) {
                if (n < 0) items.deleteBy('id', id);
                else items.upsert({ id, n });
              }
              order$.next(direction);
            });
            const expected = query.toArray().map(({ id, n }: any) => `${id}=${n}`);
            return (
              texts() === expected.join(' ') && (!focused.isConnected || document.activeElement === focused)
            );
          });
          subscription.unsubscribe();
          return agrees;
        },
      );
      return fc.defaultReportMessage(fc.check(property, { seed: 5, numRuns: 1000 }));
    });
    expect(report).toBeUndefined();
  });
});

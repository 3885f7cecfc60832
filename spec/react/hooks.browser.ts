import { describe, expect, it } from 'vitest';
import { pagesWith } from '../dom/page.js';

// The callbacks of `page.evaluate` run in the page, where these are globals.
declare const {
  column,
  fromRows,
  rx,
  React,
  dom,
  client,
  server,
  useInput,
  useLive,
  root,
  items,
  mount,
}: any;

const openPage = pagesWith(`
  export * from './index.ts'; export * from './react/index.ts'; export * as rx from 'rxjs';
  export * as React from 'react'; export * as client from 'react-dom/client';
  export * as dom from 'react-dom'; export * as server from 'react-dom/server';`);

async function open() {
  const page = await openPage('<div id=root></div>');
  await page.evaluate(() => {
    Object.assign(globalThis, {
      items: fromRows({ n: column.number() }, [{ n: 1 }, { n: 2 }, { n: 3 }]),
      /** Renders under StrictMode. `settle` waits until renders stop, and gives each text that a frame could show. */
      mount(component: (props: any) => unknown) {
        const app = client.createRoot(root);
        let [renders, shown] = [0, [] as string[]];
        new MutationObserver(() => shown.push(root.textContent)).observe(root, {
          subtree: true,
          childList: true,
          characterData: true,
        });
        const Counted = (props: unknown) => {
          if (++renders > 200) throw new Error('The renders never end.');
          return String(component(props));
        };
        const settle = async () => {
          for (let quiet = 0; quiet < 5;) {
            const before = renders;
            await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
            quiet = renders === before ? quiet + 1 : 0;
          }
          return shown.splice(0);
        };
        const render = (props = {}) => {
          app.render(React.createElement(React.StrictMode, null, React.createElement(Counted, props)));
          return settle();
        };
        return { render, settle, unmount: () => app.unmount() };
      },
    });
  });
  return page;
}

describe.each([
  ['kept', true],
  ['made anew in each render', false],
])('with an observable that is %s', (_, isKept) => {
  it('follows props, inputs and writes, and lets go on unmount', async () => {
    const steps = await (
      await open()
    ).evaluate(async (kept) => {
      const most$ = new rx.BehaviorSubject({ lte: 9 });
      const app = mount(({ least }: any) => {
        const make = () => items.range('n', { gte: least }).range('n', most$).rows$();
        return `${least}:${useLive(kept ? React.useMemo(make, [least]) : make()).map((row: any) => row.n)}`;
      });
      const shown = [await app.render({ least: 1 }), await app.render({ least: 2 })];
      items.insert({ n: 4 });
      shown.push(await app.settle());
      most$.next({ lte: 2 });
      shown.push(await app.settle());
      app.unmount();
      return [...shown, most$.observed];
    }, isKept);
    expect(steps).toEqual([['1:1,2,3'], ['2:2,3'], ['2:2,3,4'], ['2:2'], false]);
  });

  it('shows a prop and the result of its input in the same frame', async () => {
    const steps = await (
      await open()
    ).evaluate(async (kept) => {
      const app = mount(({ least }: any) => {
        const range$ = useInput([least, 9]);
        const make = () => items.range('n', range$).rows$();
        return `${least}:${useLive(kept ? React.useMemo(make, [range$]) : make()).length}`;
      });
      const shown = [];
      for (const least of [1, 2, 3, 1, 2, 3]) shown.push(...(await app.render({ least })));
      return shown;
    }, isKept);
    expect(steps).toEqual(['1:3', '2:2', '3:1', '1:3', '2:2', '3:1']);
  });

  it('settles when results come late', async () => {
    const steps = await (
      await open()
    ).evaluate(async (kept) => {
      const late = (make: () => any) => {
        const delayed = () => make().pipe(rx.delayWhen(() => Promise.resolve()));
        return useLive(kept ? React.useMemo(delayed, []) : delayed());
      };
      const app = mount(() => [late(() => items.rows$())?.length, late(() => items.sum$('n'))]);
      const shown = [(await app.render()).at(-1), await app.render()];
      items.insert({ n: 4 });
      return [...shown, (await app.settle()).at(-1)];
    }, isKept);
    expect(steps).toEqual(['3,6', [], '4,10']);
  });

  it('gets past a placeholder, and follows props and writes', async () => {
    const steps = await (
      await open()
    ).evaluate(async (kept) => {
      const app = mount(({ gte }: any) => {
        const make = () =>
          gte ? items.range('n', { gte }).sum$('n').pipe(rx.delay(0), rx.startWith('none')) : rx.of('none');
        return useLive(kept ? React.useMemo(make, [gte]) : make());
      });
      const shown = [await app.render({ gte: 1 }), await app.render({ gte: 2 })];
      items.insert({ n: 4 });
      return [...shown, await app.settle(), await app.render({ gte: 0 })].map((texts) => texts.at(-1));
    }, isKept);
    expect(steps).toEqual(['6', '5', '9', 'none']);
  });

  it('shows a result that takes longer than the time between renders', async () => {
    const result = await (
      await open()
    ).evaluate(async (kept) => {
      const ticks$ = new rx.Subject();
      const make = () => items.count$().pipe(rx.delayWhen(() => ticks$.pipe(rx.skip(2))));
      const app = mount(() => useLive(kept ? React.useMemo(make, []) : make()));
      const tick = async (times: number) => {
        for (let i = 0; i < times; i++) ticks$.next(await app.render());
        return root.textContent;
      };
      const first = await tick(4);
      items.insert({ n: 4 });
      const shown = [first, await tick(7)];
      app.unmount();
      return [...shown, ticks$.observed];
    }, isKept);
    expect(result).toEqual(['3', '4', false]);
  });

  it('follows a long run of events', async () => {
    const shown = await (
      await open()
    ).evaluate(async (kept) => {
      const events$ = new rx.Subject();
      const make = () => events$.pipe(rx.map((n: number) => new Map([[0, n]])));
      const app = mount(() => useLive(kept ? React.useMemo(make, []) : make())?.get(0));
      await app.render();
      for (let n = 1; n <= 70; n++) await new Promise((resolve) => setTimeout(resolve, 0, events$.next(n)));
      return (await app.settle()).at(-1);
    }, isKept);
    expect(shown).toBe('70');
  });

  it('sees a write made between the render and the subscription', async () => {
    const shown = await (
      await open()
    ).evaluate(async (kept) => {
      const app = mount(() => {
        React.useLayoutEffect(() => void items.deleteMany({ n: 1 }), []);
        return useLive(kept ? React.useMemo(() => items.count$(), []) : items.count$());
      });
      return (await app.render()).at(-1);
    }, isKept);
    expect(shown).toBe('2');
  });
});

it('settles on an observable whose values are never equal', async () => {
  const shown = await (
    await open()
  ).evaluate(() => mount(() => useLive(items.changes$()).current.size).render());
  expect(shown).toEqual(['3']);
});

it.each(['answer', 'placeholder', 'mapped placeholder'] as const)(
  'names useMemo when the %s of each new, late observable is unlike the last',
  async (unequal) => {
    const page = await open();
    const error = await page.evaluate((part) => {
      const late = () => items.count$().pipe(rx.delay(0));
      const make = {
        answer: () => items.changes$().pipe(rx.delay(0)),
        placeholder: () => late().pipe(rx.startWith(new Map())),
        'mapped placeholder': () =>
          late().pipe(
            rx.startWith(0),
            rx.map((n: number) => new Set([n])),
          ),
      }[part];
      return new Promise((resolve) => {
        let renders = 0;
        const Rows = () => {
          if (++renders > 1000) throw new Error('The renders never end.');
          return typeof useLive(make());
        };
        const onUncaughtError = ({ code, message }: any) => resolve({ code, message });
        client.createRoot(root, { onUncaughtError }).render(React.createElement(Rows));
      });
    }, unequal);
    expect(error).toEqual({ code: 'FEEDBACK_LOOP', message: expect.stringContaining('useMemo') });
  },
);

it('follows a long run of changes whose values come at once and are never equal', async () => {
  const page = await open();
  const result = await page.evaluate(async () => {
    const state$ = new rx.BehaviorSubject(0);
    const Last = () => useLive(state$.pipe(rx.map((n: number) => new Map([[0, n]])))).get(0);
    const app = client.createRoot(root);
    dom.flushSync(() => app.render(React.createElement(Last)));
    for (let n = 1; n <= 70; n++) dom.flushSync(() => state$.next(n));
    const shown = root.textContent;
    app.unmount();
    return [shown, state$.observed];
  });
  expect(result).toEqual(['70', false]);
});

it('shows nothing of a kept observable that emits just as it is replaced', async () => {
  const steps = await (
    await open()
  ).evaluate(async () => {
    const first$ = new rx.Subject();
    let replace: any;
    const app = mount(() => {
      const [source, setSource] = React.useState(first$);
      replace = setSource;
      return useLive(source, 'waiting');
    });
    await app.render();
    dom.flushSync(() => {
      first$.next('stale');
      replace(rx.NEVER);
    });
    await app.settle();
    return [root.textContent, first$.observed];
  });
  expect(steps).toEqual(['waiting', false]);
});

it('keeps up when a query and its input change together, time after time', async () => {
  const steps = await (
    await open()
  ).evaluate(async () => {
    const app = mount(({ n }: any) => {
      const least$ = useInput({ gte: n });
      return useLive(React.useMemo(() => items.range('n', least$).range('n', { lte: n }).sum$('n'), [n]));
    });
    const shown = [];
    for (const n of [1, 2, 3, 1, 2, 3]) shown.push(...(await app.render({ n })));
    return shown;
  });
  expect(steps).toEqual(['1', '2', '3', '1', '2', '3']);
});

it('keeps the identity of an equal result', async () => {
  const identities = await (
    await open()
  ).evaluate(async () => {
    const results = new Set();
    const app = mount(() => {
      const rows = useLive(items.rows$());
      React.useEffect(() => void results.add(rows));
    });
    await app.render();
    await app.render();
    return results.size;
  });
  expect(identities).toBe(1);
});

it('shows the initial value, not the last one, while a new observable is silent', async () => {
  const steps = await (
    await open()
  ).evaluate(async () => {
    const app = mount(({ source }: any) => useLive(source, 'waiting'));
    const late = new rx.Subject();
    const shown = [await app.render({ source: rx.of(1, 2) }), await app.render({ source: late })];
    late.next(3);
    return [...shown, await app.settle(), await app.render({ source: rx.NEVER })];
  });
  expect(steps).toEqual([['2'], ['waiting'], ['3'], ['waiting']]);
});

it('changes the inputs of one render in one step', async () => {
  const sums = await (
    await open()
  ).evaluate(async () => {
    const seen: number[] = [];
    let query: any;
    const app = mount(({ gte, lte }: any) => {
      query = items.range('n', useInput({ gte })).range('n', useInput({ lte }));
    });
    await app.render({ gte: 1, lte: 1 });
    query.sum$('n').subscribe((sum: number) => seen.push(sum));
    await app.render({ gte: 3, lte: 3 });
    return seen;
  });
  expect(sums).toEqual([1, 3]);
});

it('throws an error to the boundary', async () => {
  const result = await (
    await open()
  ).evaluate(async () => {
    Object.assign(globalThis, { IS_REACT_ACT_ENVIRONMENT: true });
    class Boundary extends React.Component {
      state = { code: '' };
      static getDerivedStateFromError = ({ code }: any) => ({ code });
      render() {
        return this.state.code || this.props.children;
      }
    }
    const range$ = new rx.BehaviorSubject([1, 2]);
    const Count = () => useLive(items.range('n', range$).count$());
    const app = client.createRoot(root, { onCaughtError() {} });
    await React.act(() => app.render(React.createElement(Boundary, null, React.createElement(Count))));
    const before = root.textContent;
    await React.act(() => range$.next('many'));
    return [before, root.textContent, range$.observed];
  });
  expect(result).toEqual(['2', 'INVALID_VALUE', false]);
});

it('hydrates what the server rendered, and goes live', async () => {
  const result = await (
    await open()
  ).evaluate(async () => {
    const Count = () =>
      React.createElement('b', null, useLive(items.range('n', useInput({ gt: 1 })).count$()));
    const element = React.createElement(React.StrictMode, null, React.createElement(Count));
    const html = (root.innerHTML = server.renderToString(element));
    const served = root.firstChild;
    Object.assign(globalThis, { IS_REACT_ACT_ENVIRONMENT: true });
    await React.act(() => client.hydrateRoot(root, element));
    await React.act(() => items.insert({ n: 4 }));
    return [html, root.innerHTML, root.firstChild === served];
  });
  expect(result).toEqual(['<b>2</b>', '<b>3</b>', true]);
});

import { createElement } from 'react';
import { renderToString } from 'react-dom/server';
import { column, fromRows } from 'rx-sluice';
import { useInput, useLive } from 'rx-sluice/react';
import { BehaviorSubject, NEVER } from 'rxjs';
import { expect, it } from 'vitest';

const items = fromRows({ n: column.number() }, [{ n: 1 }, { n: 2 }, { n: 3 }]);
const render = (component: () => unknown) => renderToString(createElement(() => String(component())));

it('renders a result on the server and keeps no subscription', () => {
  const most$ = new BehaviorSubject({ lt: 3 });
  expect(
    render(() =>
      useLive(
        items
          .range('n', most$)
          .range('n', useInput({ gt: 1 }))
          .sum$('n'),
      ),
    ),
  ).toBe('2');
  expect(most$.observed).toBe(false);
});

it('renders the initial value of a query that waits for an input', () => {
  expect(render(() => useLive(items.range('n', NEVER).count$(), 'waiting'))).toBe('waiting');
});

it('refuses a query in place of its live result', () => {
  expect(() => render(() => useLive(items as never))).toThrow(/query\.rows\$\(\)/);
});

import { createElement, type FunctionComponent, memo, type ReactNode, useMemo } from 'react';
import { flushSync } from 'react-dom';
import { createRoot } from 'react-dom/client';
import { useInput, useLive } from 'rx-sluice/react';
import type { Observable, Subscription } from 'rxjs';
import type { Item } from '../wide/rows.js';
import { boundAt, byScore, digestOf, type Items, labelOf, type Shown, type Step, type Work } from './work.js';

type Bound = { gte: number };
/** The hooks of a component that lists 100 rows, from a bound on. */
type UseRows = (least: number) => Shown[];
/** The bound and the component's key in step `i`. */
type Props = (i: number, rows: number) => { least: number; key?: number };

const Line = memo(({ item }: { item: Shown }) => createElement('li', null, labelOf(item)));

function stepOf(
  useRows: UseRows,
  propsAt: (i: number) => ReturnType<Props>,
  root: HTMLElement,
  held: Subscription,
): Step {
  const List: FunctionComponent<{ least: number }> = ({ least }): ReactNode =>
    useRows(least).map((item) => createElement(Line, { key: item.id, item }));
  const app = createRoot(root);
  held.add(() => app.unmount());
  return (i) => {
    flushSync(() => app.render(createElement(List, propsAt(i))));
    return digestOf(root);
  };
}

/** By hand, the rows are sorted beforehand. */
function hooksByHand(items: Item[]): UseRows {
  const sorted = [...items].sort(byScore);
  return (least) =>
    useMemo(() => {
      const start = sorted.findIndex(({ score }) => score >= least);
      return sorted.slice(start, start + 100);
    }, [least]);
}

function listing(hooks: (items: Items) => UseRows, props: Props): Work {
  return {
    sluice(items, root, held) {
      const rows = items.count();
      return stepOf(hooks(items), (i) => props(i, rows), root, held);
    },
    byHand: (items, root, held) => stepOf(hooksByHand(items), (i) => props(i, items.length), root, held),
  };
}

const rowsFrom = (items: Items, least: Bound | Observable<Bound>) =>
  items.range('score', least).orderBy('score').limit(100).rows$();

const withInput =
  (items: Items): UseRows =>
  (least) => {
    const range$ = useInput({ gte: least });
    return useLive(
      useMemo(() => rowsFrom(items, range$), [range$]),
      [],
    );
  };
const withMemo =
  (items: Items): UseRows =>
  (least) =>
    useLive(
      useMemo(() => rowsFrom(items, { gte: least }), [least]),
      [],
    );
const inline =
  (items: Items): UseRows =>
  (least) =>
    useLive(rowsFrom(items, { gte: least }), []);

const drag: Props = (i, rows) => ({ least: boundAt(i, rows) });

export const react: Record<string, Work> = {
  'useLive of 100, mount': listing(withInput, (i, rows) => ({ ...drag(i, rows), key: i })),
  'useLive with useInput, drag': listing(withInput, drag),
  'useLive of a new query, drag': listing(withMemo, drag),
  'useLive without useMemo, same props': listing(inline, () => ({ least: 0.25 })),
};

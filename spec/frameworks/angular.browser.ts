import { expect, it } from 'vitest';
import { pagesWith } from '../dom/page.js';

// The callbacks of `page.evaluate` run in the page, where these are globals.
declare const {
  column,
  fromRows,
  fromControl,
  split,
  core,
  interop,
  forms,
  bootstrapApplication,
  drinks,
  app,
  rx,
}: any;

const openPage = pagesWith(`
  import '@angular/compiler';
  export * from './index.ts'; export * from './dom/index.ts'; export * as rx from 'rxjs';
  export * as core from '@angular/core'; export * as interop from '@angular/core/rxjs-interop';
  export * as forms from '@angular/forms'; export { bootstrapApplication } from '@angular/platform-browser';`);

async function open() {
  const page = await openPage('<app-root></app-root>');
  await page.evaluate(() => {
    const rows = [
      { name: 'green tea', kind: 'tea', price: 1 },
      { name: 'black tea', kind: 'tea', price: 2 },
      { name: 'dark cocoa', kind: 'cocoa', price: 4 },
    ];
    const schema = { name: column.text(), kind: column.category(), price: column.number() };
    Object.assign(globalThis, { drinks: fromRows(schema, rows) });
  });
  return page;
}

it('feeds toSignal from a query on toObservable, until the component is destroyed', async () => {
  const page = await open();
  await page.evaluate(async () => {
    const price$ = new rx.BehaviorSubject(null);
    class Counter {
      kind = core.signal(null);
      all = interop.toSignal(drinks.range('price', price$).count$(), { requireSync: true });
      count = interop.toSignal(drinks.category('kind', interop.toObservable(this.kind)).count$());
    }
    const template = `<button (click)="kind.set('tea')">{{ count() }} of {{ all() }}</button>`;
    const application = await bootstrapApplication(
      core.Component({ selector: 'app-root', template })(Counter),
    );
    Object.assign(globalThis, { app: { application, price$ } });
  });
  const shows = (text: string) =>
    expect.poll(() => page.textContent('button'), { timeout: 30_000 }).toBe(text);
  await shows('3 of 3');
  await page.click('button');
  await shows('2 of 3');
  await page.evaluate(() => drinks.insert({ name: 'mint tea', kind: 'tea', price: 1 }));
  await shows('3 of 4');
  expect(
    await page.evaluate(() => [app.price$.observed, app.application.destroy(), app.price$.observed]),
  ).toEqual([true, undefined, false]);
});

it('fromControl follows a FormControl from its value at subscription', async () => {
  const seen = await (
    await open()
  ).evaluate(() => {
    const control = new forms.FormControl('early');
    const value$ = fromControl(control);
    const values: unknown[] = [];
    control.setValue('tea');
    value$.subscribe((value: unknown) => values.push(value));
    for (const value of ['', 0, false, [], ['tea'], undefined]) control.setValue(value);
    return values;
  });
  expect(seen).toEqual(['tea', null, 0, false, null, ['tea'], null]);
});

it('fromControl switches off the empty fields of a FormGroup, which changes in one step', async () => {
  const sums = await (
    await open()
  ).evaluate(() => {
    const form = new forms.FormGroup({ name: new forms.FormControl(''), kind: new forms.FormControl([]) });
    const { name, kind } = split(fromControl(form));
    const seen: number[] = [];
    drinks
      .text('name', name)
      .category('kind', kind)
      .sum$('price')
      .subscribe((sum: number) => seen.push(sum));
    form.setValue({ name: 'gre', kind: ['tea'] });
    form.setValue({ name: 'dark', kind: ['cocoa'] });
    form.reset();
    return seen;
  });
  expect(sums).toEqual([7, 1, 4, 7]);
});

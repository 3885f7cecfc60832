import type { Page } from 'playwright-core';
import { describe, expect, it } from 'vitest';
import { pagesWith } from './page.js';

const open = pagesWith(`export * from './index.ts'; export * from './dom/index.ts';`);

/** Subscribes to an observable in the page, where elements are globals by id, and gives a reader of its values. */
async function record(page: Page, observable: string) {
  await page.evaluate(`seen = []; subscription = (${observable}).subscribe((value) => seen.push(value)); 0`);
  return () => page.evaluate('new Promise((resolve) => setTimeout(() => resolve(seen)))');
}

describe('fromRange', () => {
  it('emits at once, leaves an empty end open, and is off when both are empty', async () => {
    const page = await open('<input id=lo type=number value=0><input id=hi type=number>');
    const seen = await record(page, 'fromRange(lo, hi)');
    await page.fill('#hi', '2.5');
    await page.fill('#lo', '');
    await page.fill('#hi', '');
    expect(await seen()).toEqual([[0, null], [0, 2.5], [null, 2.5], null]);
  });

  it('follows a slider, as either end', async () => {
    const page = await open('<input id=at type=range value=5>');
    const seen = await record(page, 'combine({ low: fromRange(at), high: fromRange(null, at) })');
    await page.press('#at', 'ArrowRight');
    expect((await seen()) as unknown[]).toContainEqual({ low: [6, null], high: [null, 6] });
  });

  it('gives a time of day as milliseconds from midnight', async () => {
    const page = await open('<input id=lo type=time value=00:00><input id=hi type=time step=1>');
    const seen = await record(page, 'fromRange(lo, hi)');
    await page.fill('#hi', '17:30:05');
    expect(await seen()).toEqual([
      [0, null],
      [0, ((17 * 60 + 30) * 60 + 5) * 1000],
    ]);
  });

  it.each([
    ['date', '2024-02-28', '2024-02-29', '2024-02-28T00:00:00.000Z', '2024-02-29T23:59:59.999Z'],
    ['date', '2024-02-29', '2024-02-28', '2024-02-28T00:00:00.000Z', '2024-02-29T23:59:59.999Z'],
    ['date', '2024-02-29', '2024-02-29', '2024-02-29T00:00:00.000Z', '2024-02-29T23:59:59.999Z'],
    ['week', '2024-W01', '2024-W02', '2024-01-01T00:00:00.000Z', '2024-01-14T23:59:59.999Z'],
    ['month', '1969-12', '2024-02', '1969-12-01T00:00:00.000Z', '2024-02-29T23:59:59.999Z'],
    [
      'datetime-local',
      '2024-02-28T10:30',
      '2024-02-29T08:00',
      '2024-02-28T10:30:00.000Z',
      '2024-02-29T08:00:00.000Z',
    ],
  ])('covers the whole %s from %s to %s', async (type, low, high, first, last) => {
    const page = await open(
      `<input id=lo type=${type} value=${low}><input id=hi type=${type} value=${high}>`,
    );
    const instants = [Date.parse(first) - 1, Date.parse(first), Date.parse(last), Date.parse(last) + 1];
    const seen = await record(
      page,
      `fromRows({ at: column.date() }, [${instants.join()}].map((at) => ({ at }))).range('at', fromRange(lo, hi)).rows$()`,
    );
    expect(await seen()).toEqual([[{ at: new Date(first) }, { at: new Date(last) }]]);
  });
});

describe('fromCheckboxes', () => {
  const boxes = `<form id=form><fieldset id=group>
    <input type=checkbox name=n id=a value=1 checked><input type=checkbox name=n id=b value=2></fieldset></form>`;
  const addBox = `group.insertAdjacentHTML('beforeend', '<input type=checkbox name=n id=c value=3 checked>')`;

  it.each(['group', 'form', 'form.elements.n', 'document.getElementsByName("n")'])(
    'follows boxes that come and go in %s',
    async (group) => {
      const page = await open(boxes);
      const seen = await record(page, `fromCheckboxes(${group}, { parse: parseInt })`);
      await page.check('#b');
      await page.evaluate(addBox);
      await page.uncheck('#c');
      await page.evaluate('a.remove()');
      await page.uncheck('#b');
      expect(await seen()).toEqual([[1], [1, 2], [1, 2, 3], [1, 2], [2], null]);
    },
  );

  it.each(['[a, b]', 'group.querySelectorAll("input")', 'new Set([a, b]).values()'])(
    'follows the boxes of %s while they are on the page',
    async (list) => {
      const page = await open(boxes);
      const seen = await record(page, `fromCheckboxes(${list})`);
      await page.check('#b');
      await page.evaluate(addBox);
      await page.evaluate('a.remove()');
      expect(await seen()).toEqual([['1'], ['1', '2'], ['2']]);
    },
  );

  it('takes a radio button with an empty value for "any"', async () => {
    const page = await open(`<p id=group><input type=radio name=r id=any value="" checked>
      <input type=radio name=r id=yes value=true><input type=radio name=r id=no value=false></p>`);
    const seen = await record(page, 'fromCheckboxes(group, { parse: JSON.parse })');
    for (const id of ['#yes', '#no', '#any']) await page.check(id);
    expect(await seen()).toEqual([null, [true], [false], null]);
  });

  it('notices a radio button that another one clears', async () => {
    const page = await open('<input type=radio name=r id=a value=a checked><input type=radio name=r id=b>');
    const seen = await record(page, 'fromCheckboxes(a)');
    await page.check('#b');
    expect(await seen()).toEqual([['a'], null]);
  });
});

describe('fromSelect', () => {
  const options = '<option value="">All<option>1<option>2';

  it('emits one value', async () => {
    const page = await open(`<select id=menu>${options}</select>`);
    const seen = await record(page, 'fromSelect(menu)');
    await page.selectOption('#menu', '2');
    await page.evaluate('menu.lastChild.remove()');
    expect(await seen()).toEqual([null, '2', null]);
  });

  it('emits an array for a multiple select', async () => {
    const page = await open(`<select id=menu multiple>${options}</select>`);
    const seen = await record(page, 'fromSelect(menu, { parse: Number })');
    for (const values of [['1'], ['1', '2'], []]) await page.selectOption('#menu', values);
    expect(await seen()).toEqual([null, [1], [1, 2], null]);
  });
});

describe('fromText', () => {
  it('keeps trailing white space, and is off while blank', async () => {
    const page = await open('<input id=box value=a>');
    const seen = await record(page, 'fromText(box)');
    for (const text of ['a ', ' ', '']) await page.fill('#box', text);
    expect(await seen()).toEqual(['a', 'a ', null]);
  });

  it('waits for an input method to commit', async () => {
    const page = await open('<textarea id=box></textarea>');
    const seen = await record(page, 'fromText(box)');
    const keyboard = await page.context().newCDPSession(page);
    await page.focus('#box');
    for (const text of ['ch', 'cha']) {
      await keyboard.send('Input.imeSetComposition', { text, selectionStart: 2, selectionEnd: 2 });
    }
    expect([await page.inputValue('#box'), await seen()]).toEqual(['cha', [null]]);
    await keyboard.send('Input.insertText', { text: '茶' });
    await page.keyboard.type('a');
    expect(await seen()).toEqual([null, '茶', '茶a']);
  });
});

describe('a form reset', () => {
  const form = `<form id=form><input id=lo type=number><input id=hi type=number><input id=box>
    <input type=checkbox id=tick value=x><select id=menu><option value=""><option>x</select>
    <button type=reset>Reset</button></form>`;

  it.each([
    ['by its button', (page: Page) => page.click('button')],
    ['from code', (page: Page) => page.evaluate('form.reset()')],
  ])('%s changes all controls in one step', async (_, reset) => {
    const page = await open(form);
    await page.evaluate(`lo.value = 1; hi.value = 2; box.value = menu.value = 'x'; tick.checked = true`);
    const seen = await record(
      page,
      `fromRows({ n: column.number(), t: column.text(), a: column.category(), b: column.category() },
        ['1xxx', '0xxx', '3xxx', '1yxx', '1xyx', '1xxy'].map(([n, t, a, b]) => ({ n: +n, t, a, b })))
        .range('n', fromRange(lo, hi)).text('t', fromText(box))
        .category('a', fromCheckboxes(form)).category('b', fromSelect(menu)).count$()`,
    );
    await reset(page);
    expect(await seen()).toEqual([1, 6]);
  });

  it('is heard inside a shadow root', async () => {
    const page = await open('<div id=host></div>');
    await page.evaluate(`host.attachShadow({ mode: 'open' }).innerHTML = ${JSON.stringify(form)}`);
    const seen = await record(page, 'fromText(host.shadowRoot.getElementById("box"))');
    await page.fill('#box', 'x');
    await page.click('button');
    expect(await seen()).toEqual([null, 'x', null]);
  });

  it('leaves no listener behind after unsubscribing', async () => {
    const page = await open(form);
    const tools = await page.context().newCDPSession(page);
    const listeners = async () => {
      const expression = `[window, document, ...document.all].flatMap((at) => Object.values(getEventListeners(at))).flat().length`;
      return (await tools.send('Runtime.evaluate', { expression, includeCommandLineAPI: true })).result.value;
    };
    const before = await listeners();
    await record(page, 'combine([fromRange(lo, hi), fromText(box), fromCheckboxes(form), fromSelect(menu)])');
    expect(await listeners()).toBeGreaterThan(before);
    await page.evaluate('subscription.unsubscribe()');
    expect(await listeners()).toBe(before);
  });
});

it.each([
  ['fromRange(box)', '<input type="text">'],
  ['fromRange(null)', 'null'],
  ['fromText(null)', 'null'],
  ['fromSelect(document.body)', '<body>'],
  ['fromCheckboxes(box)', '<input type="text">'],
  ['fromCheckboxes("#group")', '"#group"'],
  ['fromCheckboxes(document.body, Number)', 'a function'],
  ['fromControl(box)', '<input type="text">'],
  ['renderList(null, {})', 'null'],
])('%s is refused', async (call, given) => {
  const page = await open('<input id=box>');
  const error = await page.evaluate(`try { ${call} } catch (error) { error.code + error.message }`);
  expect(error).toMatch(/^INVALID_VALUE/);
  expect(error).toContain(`not ${given}.`);
});

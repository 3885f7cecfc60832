import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { beforeAll, expect, test } from 'vitest';
import { ROOT } from '../support/storybook.js';
import { emptyText, figure, inNarrowWindow, loaded, poll, useStorybook } from './drive.js';
import { control, pressOn, typeInto } from './gestures.js';

const glosses = Object.fromEntries(
  ['noun', 'verb', 'adj', 'adv'].map((part) => {
    const text = readFileSync(join(ROOT, `node_modules/wordnet-db/dict/data.${part}`), 'utf8');
    return [part, text.match(/(?<=^\d[^|]*\| ).*/gm)!];
  }),
);
const all = Object.values(glosses).flat();
const count = (texts: string[], ...patterns: RegExp[]) =>
  texts.filter((text) => patterns.every((pattern) => pattern.test(text))).length;

const storybook = useStorybook();
let page: Page;
const definitions = () => page.getByRole('list', { name: 'definitions' });
const marks = async () =>
  new Set((await definitions().locator('p mark').allTextContents()).map((text) => text.toLowerCase()));

beforeAll(async () => void (page = await loaded(await storybook().open('dictionary--search'))));

test('follows each keystroke with counts and marks, by keyboard', async () => {
  await typeInto(page, 'Search', '');
  expect(await figure(page, 'Matching definitions')).toBe(all.length);
  let typed = '';
  for (const key of 'volcan') {
    await page.keyboard.press(key);
    typed += key;
    if (typed.length < 3) continue;
    expect(await figure(page, 'Matching definitions')).toBe(count(all, new RegExp(`\\b${typed}`, 'i')));
    expect(await marks()).toEqual(new Set([typed]));
  }

  await typeInto(page, 'Search', 'lava ro');
  expect(await figure(page, 'Matching definitions')).toBe(count(all, /\blava\b/i, /\bro/i));
  expect(await marks()).toEqual(new Set(['lava', 'ro']));
});

test('narrows to a part of speech, by keyboard', async () => {
  await typeInto(page, 'Search', 'sluice');
  const verb = page.getByRole('checkbox', { name: /^verb/ });
  await pressOn(page, verb, 'Space');
  expect(await figure(page, 'Matching definitions')).toBe(count(glosses.verb, /\bsluice/i));
  const words = page.getByRole('list', { name: 'words' });
  expect(new Set(await words.locator('i').allTextContents())).toEqual(new Set(['verb']));
  expect(await words.locator('b').allTextContents()).toContain('sluice, flush');
  await page.keyboard.press('Space');
});

test('works in a narrow window', () =>
  inNarrowWindow(page, async () => {
    await control(page, 'Search').fill('glacier');
    expect(await figure(page, 'Matching definitions')).toBe(count(all, /\bglacier/i));
  }));

test('says so when nothing matches', async () => {
  await control(page, 'Search').fill('<img src=x> qqq');
  await poll(() => emptyText(definitions())).toContain('No definitions match');
  expect(await figure(page, 'Matching words')).toBe(0);
  expect(await page.locator('main img').count()).toBe(0);
});

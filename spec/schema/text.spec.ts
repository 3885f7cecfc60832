import fc from 'fast-check';
import { BehaviorSubject, of } from 'rxjs';
import { column, fromRows, highlight, type TextOptions } from 'rx-sluice';
import { eng } from 'stopword';
import { describe, expect, it } from 'vitest';
import { seeded } from '../arbitraries.js';
import { record } from '../observe.js';

/** Enough copies for the postings to be built, so that they and the scan must agree. */
function finds(text: string, input: string, options: TextOptions = {}): boolean {
  const rows = fromRows(
    { text: column.text(options) },
    Array.from({ length: 40 }, () => ({ text })),
  );
  const counts = [1, 2, 3].map(() => rows.text('text', input).count());
  expect([
    [0, 0, 0],
    [40, 40, 40],
  ]).toContainEqual(counts);
  return counts[0] > 0;
}

describe('a search', () => {
  it.each([
    ['red oak table', 'table red', true],
    ['red oak table', 'red ta', true],
    ['red oak table', 'ta red', false],
    ['red oak table', 'red ta ', false],
    ['red oak table', 'able', false],
    ['ORD–LAX', 'lax ord', true],
    ['O’Brien', "o'brien", true],
    ["O'Brien", 'oʼbri', true],
    ['O´Brien', 'O`Brien', true],
    ['Straße', 'STRASSE', true],
    ['İstanbul', 'istanbul', true],
    ['Łódź', 'lodz', true],
    ['Việt Đức', 'viet duc', true],
    ['ΟΔΟΣ', 'οδός', true],
    ['οδόστρωμα', 'ΟΔΟΣ', true],
    ['ﬁnal ＵＳＢ', 'final usb', true],
    ['Ёлка', 'елка', true],
    ['hy\u00adphen', 'hyphen', true],
    ['مُحَمَّد', 'محمد', true],
    ['שָׁלוֹם', 'שלום', true],
    ['किताब', 'किता', true],
    ['किताब', 'कताब', false],
    ['한국어 사전', '한국', true],
    ['東京タワーへ行く', 'タワー', true],
    ['東京ﾀﾜｰ', 'タワー', true],
    ['がっこう', 'かっこう', false],
    ['中华人民共和国', '人民共和', true],
    ['中华人民共和国', '民人', false],
    ['中华人民共和国', '共和 中华', true],
    ['𠮷野家', '𠮷野', true],
    ['Acme™ anvil', 'acme anvil', true],
  ])('of %j for %j is %s', (text, input, expected) => {
    expect(finds(text, input)).toBe(expected);
    if (expected) expect(highlight(text, input)).not.toEqual([]);
  });

  it('takes each word from any of several columns', () => {
    const schema = { name: column.text(), notes: column.text({ nullable: true, stopWords: eng }) };
    const rows = fromRows(schema, [
      { name: 'oak', notes: 'a table' },
      { name: 'oak table', notes: null },
      { name: 'oak', notes: '' },
    ]);
    expect(
      ['oak tab', 'table oak ', 'oak'].map((input) => rows.text(['name', 'notes'], input).count()),
    ).toEqual([2, 2, 3]);
  });

  it('uses a custom tokenizer and normaliser', () => {
    const tokenize = (text: string) => text.split(/[\s,]+/);
    expect(['c++', 'c#', 'c '].map((input) => finds('C++, Go', input, { tokenize }))).toEqual([
      true,
      false,
      false,
    ]);
    expect(['Go', 'go'].map((input) => finds('C++, Go', input, { normalize: (text) => text }))).toEqual([
      true,
      false,
    ]);
  });
});

describe('stop words', () => {
  it('are ordinary words by default', () => {
    expect([finds('The Who', 'the '), finds('Who', 'the who')]).toEqual([true, false]);
  });

  it('are not required, but still match as a prefix while they are typed', () => {
    const titles = ['An old theatre', 'A theory', 'Old mill'];
    const rows = fromRows(
      { title: column.text({ stopWords: eng }) },
      titles.map((title) => ({ title })),
    );
    const input = new BehaviorSubject('the');
    const counts = record(rows.text('title', input).count$());
    for (const typed of ['the ', 'the old', 'the old the', 'the old theatre']) input.next(typed);
    expect(counts.values).toEqual([2, 3, 2, 1]);
  });

  it('keep a row in the result at every keystroke of its title', () => {
    const title = 'The lord of the rings';
    for (let typed = 1; typed <= title.length; typed++)
      expect(finds(title, title.slice(0, typed), { stopWords: eng })).toBe(true);
    expect(finds('Gone fishing', 'gone with', { stopWords: eng })).toBe(false);
  });
});

describe('highlight', () => {
  const marked = (text: string, input: string, options?: TextOptions) =>
    highlight(text, input, options).map(({ start, end }) => text.slice(start, end));

  it.each([
    ['Crème brûlée', 'creme bru', ['Crème', 'brû']],
    ['cre\u0300me', 'cre', ['cre\u0300']],
    ['Straße ﬁn', 'strasse fi', ['Straße', 'ﬁ']],
    ['😀 oak <b>oak</b> oaken', 'oak ', ['oak', 'oak']],
    ['我想喝绿茶', '绿茶', ['绿茶']],
    ['banana band', 'banana ban', ['banana', 'ban']],
    ['a.*b', '.*', []],
    ['oak', '', []],
  ])('marks %j for %j', (text, input, expected) => {
    expect(marked(text, input)).toEqual(expected);
  });

  it('follows a column’s options', () => {
    expect(marked('the theatre', 'the theatre', { stopWords: eng })).toEqual(['theatre']);
    expect(marked('two cats', 'cat ', { normalize: (text) => text.replace(/s\b/g, '') })).toEqual(['cat']);
  });

  it('gives ascending stretches of any text, and some whenever the text is its own search', () => {
    const property = fc.property(
      fc.string({
        unit: fc.oneof(
          fc.string({ unit: 'grapheme', maxLength: 1 }),
          fc.constantFrom(' ', 'a', 'ß', '\u0301'),
        ),
      }),
      (text) => {
        const ends = highlight(text, text).flatMap(({ start, end }) => [start, end]);
        expect(ends.every((end, i) => end > (ends[i - 1] ?? -1) && end <= text.length)).toBe(true);
        const rows = fromRows({ text: column.text() }, [{ text }, { text: '' }]);
        expect(rows.text('text', text).count()).toBe(ends.length > 0 ? 1 : 2);
      },
    );
    fc.assert(property, seeded(500));
  });
});

it('finds a long unspaced word only where its characters stand together', () => {
  const notes = fromRows({ text: column.text() }, [
    { text: '東京都と京都庁舎' },
    { text: '東京都、京都庁' },
    { text: '新しい東京都庁へ' },
  ]);
  // Later reads use the postings.
  for (let read = 0; read < 3; read++)
    expect(notes.text('text', '東京都庁').toArray()).toEqual([{ text: '新しい東京都庁へ' }]);
});

it('a search of many distinct values finds the same rows before they are indexed and after', () => {
  const words = ['Crème', 'creme', 'CREMATE', 'increment', "l'été", '東京タワーの夜景', 'タワー', null];
  const rows = Array.from({ length: 6000 }, (_, id) => {
    const word = words[id % words.length];
    return { id, title: word && `${word} no${id}` };
  });
  const schema = { id: column.number({ key: true }), title: column.text({ nullable: true }) };
  const expected = { 'creme ': 1500, crem: 2250, ete: 750, タワー: 1500, 東京タワーの: 750, 'no17 creme': 1 };
  const indexed = fromRows(schema, rows);
  indexed.text('title', of('')).count$().subscribe();
  for (const [search, count] of Object.entries(expected)) {
    const counts = [fromRows(schema, rows), indexed].map((items) => items.text('title', search).count());
    expect(counts).toEqual([count, count]);
  }
});

import fc from 'fast-check';
import { of } from 'rxjs';
import { column, fromRows } from 'rx-sluice';
import { describe, expect, it, vi } from 'vitest';
import { AsciiSplitter } from '../../src/indexes/ascii-splitter.js';
import { Analyzer } from '../../src/schema/analyzer.js';
import { Dictionary } from '../../src/storage/dictionary.js';
import { seeded } from '../arbitraries.js';
import { record } from '../observe.js';

it('the splitter gives any ASCII text the terms of the standard analyzer', () => {
  // Long runs of few letters make words that differ only past the tenth character.
  const piece = fc.oneof(
    fc.string({ unit: 'binary-ascii', maxLength: 4 }),
    fc.constantFrom('zzzzzzzzz', 'Z', '0', ' '),
  );
  const texts = fc.array(
    fc.array(piece, { maxLength: 12 }).map((pieces) => pieces.join('')),
    { maxLength: 40 },
  );
  const property = fc.property(texts, fc.integer({ min: 1, max: 64 }), (all, expected) => {
    const dictionary = new Dictionary();
    const splitter = new AsciiSplitter(dictionary, expected);
    for (const text of all)
      expect(splitter.codesOf(text)!.map((code) => dictionary.values[code])).toEqual(
        new Analyzer().terms(text),
      );
  });
  fc.assert(property, seeded(300));
});

it('a large column finds the same words in ASCII and other texts', () => {
  const split = vi.spyOn(AsciiSplitter.prototype, 'codesOf');
  const texts = Array.from({ length: 3000 }, (_, n) => [`CAFE no.${n}`, `No ${n}: Café`, null][n % 3]);
  const notes = fromRows(
    { text: column.text({ nullable: true }) },
    texts.map((text) => ({ text })),
  );
  const countOf = (typed: string) => record(notes.text('text', of(typed)).count$()).values[0];
  expect(['café', 'no 3 ', 'no 4 ', 'no 5 ', 'cafe 299'].map(countOf)).toEqual([2000, 1, 1, 0, 6]);
  expect(split).toHaveBeenCalledTimes(2000);
});

it('one search splits only the texts that hold its word, also after a delete', () => {
  const notes = fromRows(
    { id: column.number({ key: true }), text: column.text() },
    Array.from({ length: 9000 }, (_, id) => ({ id, text: `note ${id}` })),
  );
  notes.deleteBy('id', 8999);
  const split = vi.spyOn(Analyzer.prototype, 'terms').mockClear();
  expect(record(notes.text('text', '4321').count$()).values).toEqual([1]);
  expect(split).toHaveBeenCalledTimes(1);
});

describe.each([40, 9000])('a tokenizer that throws, over %i rows', (size) => {
  function start() {
    const refused = new Set(['note 7']);
    const tokenize = (text: string) => {
      if (refused.has(text)) throw new Error(`Cannot split ${text}`);
      return text.split(' ');
    };
    const notes = fromRows(
      { id: column.number({ key: true }), text: column.text({ tokenize }) },
      Array.from({ length: size }, (_, id) => ({ id, text: `note ${id}` })),
    );
    const once = () => notes.text('text', 'note').count();
    const live = () => record(notes.text('text', of('note')).count$());
    return { refused, notes, once, live };
  }

  it('fails searches only while a row has that text', () => {
    const { notes, once, live } = start();
    expect(once).toThrow('Cannot split note 7');
    expect(live().values).toEqual([]);
    notes.deleteBy('id', 7);
    expect([once(), once(), live().values]).toEqual([size - 1, size - 1, [size - 1]]);
    notes.insert({ id: -1, text: 'note 7' });
    expect(once).toThrow('Cannot split note 7');
    notes.updateBy('id', -1, { text: 'note mended' });
    notes.updateMany({ id: { gte: 0 } }, { text: 'note' });
    expect([once(), live().values]).toEqual([size, [size]]);
  });

  it('passes over a deleted row in a live search for constant text', () => {
    const { notes } = start();
    notes.deleteBy('id', 7);
    expect(record(notes.text('text', 'note').count$()).values).toEqual([size - 1]);
  });

  it('is asked again, and may then succeed', () => {
    const { refused, once, live } = start();
    expect(live().values).toEqual([]);
    refused.clear();
    expect([once(), live().values]).toEqual([size, [size]]);
  });
});

import type { Row, Table } from 'rx-sluice';
import { BehaviorSubject, firstValueFrom, share } from 'rxjs';
import type { Measurements } from '../../support/measure.js';
import { seeded } from '../../support/random.js';
import { anyWord, type noteSchema } from './notes.js';
import { type Counts, ONCE, time } from './timing.js';

type Counter = (search: string) => Promise<number>;

/** One way to search notes that are kept elsewhere. Every word must occur, the last as a prefix. */
export interface NoteSearch {
  count: Counter;
  firstPage(search: string): Promise<unknown>;
  /** Gives the way to type into a box whose count is kept current. */
  watch(search: string): Promise<Counter>;
  /** Counts the rows of a view in the form that `toJSON` gives. */
  restore(view: string): Promise<number>;
  explain?(search: string): Promise<unknown>;
  createUniqueIndex?(): Promise<unknown>;
}

export function searchOfTable(notes: Table<typeof noteSchema, Row<typeof noteSchema>, 'async'>): NoteSearch {
  return {
    count: (search) => notes.text('text', search).count(),
    firstPage: (search) => notes.text('text', search).limit(20).toArray(),
    async watch(first) {
      const box = new BehaviorSubject(first);
      const count$ = notes
        .text('text', box)
        .count$()
        .pipe(share({ resetOnRefCountZero: false }));
      await firstValueFrom(count$);
      return (search) => (box.next(search), firstValueFrom(count$));
    },
    restore: (view) => notes.fromJSON(view).count(),
    explain: (search) => notes.text('text', search).explain(),
    createUniqueIndex: () => notes.createUniqueIndex('code'),
  };
}

/** By hand, a count is kept current by asking again. */
export function searchByHand(count: Counter, firstPage: NoteSearch['firstPage']): NoteSearch {
  return {
    count,
    firstPage,
    watch: async (search) => (await count(search), count),
    restore: (view) => count(JSON.parse(view).where[0].text),
  };
}

/** What a box holds as two words are typed, over and over, but for the keys that leave the count as it was. */
async function keystrokes(count: Counter, wanted: number, random: () => number): Promise<string[]> {
  const kept: string[] = [];
  for (let last = -1; kept.length < wanted;) {
    const phrase = `${anyWord(random)} ${anyWord(random)}`;
    for (let end = 2; end <= phrase.length; end += phrase[end] === ' ' ? 3 : 2) {
      const found = await count(phrase.slice(0, end));
      if (found !== last) kept.push(phrase.slice(0, end));
      last = found;
    }
  }
  return kept;
}

export async function timeText(notes: NoteSearch, counts: Counts, seed: number): Promise<Measurements> {
  const random = seeded(seed + 1);
  const search = (): string => `${anyWord(random)} ${anyWord(random).slice(0, 4)}`;
  const view = (): string =>
    JSON.stringify({ version: 1, where: [{ op: 'text', columns: ['text'], text: search() }] });
  const measurements: Measurements = { 'text, first count': await time(ONCE, () => notes.count(search())) };
  let type!: Counter;
  measurements['text, subscribe'] = await time(ONCE, async () => ((type = await notes.watch('none')), 0));
  const typed = await keystrokes(notes.count, counts.warmUps + counts.calls, random);
  measurements['text, keystroke'] = await time(counts, (step) => type(typed[step]));
  measurements['text, count'] = await time(counts, () => notes.count(search()));
  measurements['text, first 20'] = await time(counts, () => notes.firstPage(search()));
  measurements['fromJSON and count'] = await time(counts, () => notes.restore(view()));
  if (notes.explain)
    measurements.explain = await time(counts, async () => (await notes.explain!(search()), 0));
  if (notes.createUniqueIndex)
    measurements.createUniqueIndex = await time(ONCE, () => notes.createUniqueIndex!());
  return measurements;
}

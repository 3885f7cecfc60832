import { column } from 'rx-sluice';
import { seeded } from '../../support/random.js';

export const noteSchema = {
  id: column.number({ key: true }),
  /** All distinct, and not declared so. */
  code: column.string(),
  text: column.text(),
};

export interface Note {
  id: number;
  code: string;
  text: string;
}

const SYLLABLES = 'ba de fi go ku la me ni po ru'.split(' ');
const WORDS = Array.from({ length: 50_000 }, (_, rank) =>
  Array.from(`${rank + 10}`, (digit) => SYLLABLES[+digit]).join(''),
);

/** A made-up word. A few of them are very common. */
export function anyWord(random: () => number): string {
  return WORDS[Math.floor(WORDS.length ** random())];
}

export function makeNotes(count: number, seed: number): Note[] {
  const random = seeded(seed);
  return Array.from({ length: count }, (_, id) => ({
    id,
    code: `${Math.floor(random() * 1e6)}-${id}`,
    text: Array.from({ length: 6 }, () => anyWord(random)).join(' '),
  }));
}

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

/** One of 50,000 made-up words, a few of which are very common. */
export function anyWord(random: () => number): string {
  const rank = Math.floor(50_000 ** random());
  return Array.from(`${rank + 10}`, (digit) => 'ba de fi go ku la me ni po ru'.split(' ')[+digit]).join('');
}

export function makeNotes(count: number, seed: number): Note[] {
  const random = seeded(seed);
  return Array.from({ length: count }, (_, id) => ({
    id,
    code: `${Math.floor(random() * 1e6)}-${id}`,
    text: Array.from({ length: 6 }, () => anyWord(random)).join(' '),
  }));
}

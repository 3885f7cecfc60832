import { column } from 'rx-sluice';
import { seeded, shuffle } from '../support/random.js';

export const schema = {
  id: column.number({ key: true }),
  email: column.string({ unique: true }),
  /** All distinct. */
  score: column.number(),
  /** Three values. */
  tier: column.number(),
  /** Missing in 19 rows of 20. */
  bonus: column.number({ nullable: true }),
  /** Up to 100,000 values. */
  shop: column.category(),
  tags: column.tags(),
  at: column.date(),
};

export interface Item {
  id: number;
  email: string;
  score: number;
  tier: number;
  bonus: number | null;
  shop: string;
  tags: string[];
  at: number;
}

/** Made-up rows in random order, with the columns that suit Sluice least. */
export function makeItems(count: number, seed: number): Item[] {
  const random = seeded(seed);
  const below = (bound: number): number => Math.floor(random() * bound);
  const shops = Array.from({ length: Math.min(100_000, count / 5) }, (_, i) => `shop ${i}`);
  const tags = Array.from({ length: 200 }, (_, i) => `tag ${i}`);
  const ids = shuffle(
    Array.from({ length: count }, (_, i) => i * 3),
    random,
  );
  return ids.map((id) => ({
    id,
    email: `user${id}@example.com`,
    score: random() + random() / 2 ** 32,
    tier: below(3),
    bonus: random() < 0.05 ? below(1000) : null,
    shop: shops[below(shops.length)],
    tags: Array.from({ length: below(4) }, () => tags[below(1 + below(tags.length))]),
    at: Date.UTC(2024, 0, 1) + below(365 * 86_400) * 1000 + below(1000),
  }));
}

import { column, table } from 'rx-sluice';

export const schema = {
  id: column.number({ key: true }),
  delay: column.number({ nullable: true }),
  at: column.date(),
  origin: column.category(),
  cabin: column.category(['first', 'economy']),
  crew: column.tags(['pilot', 'steward']),
  code: column.string({ unique: true }),
  route: column.text(),
  cancelled: column.boolean(),
  meta: column.json<{ gate: string }>({ nullable: true }),
};

export const flights = table(schema);

export interface Flight {
  id: number;
  delay: number | null;
  at: Date;
  origin: string | number | boolean;
  cabin: 'first' | 'economy';
  crew: readonly ('pilot' | 'steward')[];
  code: string;
  route: string;
  cancelled: boolean;
  meta: { gate: string } | null;
}

// Compiled, not run, against the published declarations by `npm run test:package`.
import { column, combine, difference, fromRows, type Row, split } from 'rx-sluice';
import {
  type Control,
  fromCheckboxes,
  fromControl,
  fromRange,
  fromSelect,
  fromText,
  renderList,
} from 'rx-sluice/dom';
import { useInput, useLive } from 'rx-sluice/react';

declare const input: HTMLInputElement;
declare const select: HTMLSelectElement;
declare const form: Control<Partial<{ route: string | null; stops: number[] }>>;

const schema = {
  id: column.number({ key: true }),
  date: column.date(),
  delay: column.number({ nullable: true }),
  origin: column.category(['ORD', 'SFO']),
  stops: column.category(),
  route: column.text(),
};
const flights = fromRows(schema, [{ id: 1, date: '2024-01-01', origin: 'ORD', stops: 0, route: 'to Paris' }]);
const { route, stops } = split(fromControl(form));

const shown = difference(
  flights
    .range('delay', fromRange(input, input))
    .range('date', fromRange(null, input))
    .category('origin', fromCheckboxes(document.body))
    .category('origin', fromSelect(select))
    .category('stops', fromCheckboxes([input], { parse: Number }))
    .category('stops', stops)
    .text('route', fromText(input))
    .text('route', route),
  flights.where({ delay: { missing: true }, origin: useInput<'ORD' | null>(null) }),
);
const page = shown.orderBy('delay', 'desc').limit(fromSelect(select, { parse: Number, multiple: false }));

page.changes$().subscribe(
  renderList(document.body, {
    create: (flight, key) =>
      Object.assign(document.createElement('a'), { text: flight.route + key.toFixed() }),
    update: (link, flight) => (link.text = flight.date.toISOString()),
  }),
);

export const rows: Row<typeof schema>[] = useLive(page.rows$(), []);
export const total: number | undefined = useLive(combine({ total: shown.count$() }))?.total;

// @ts-expect-error There is no such column.
flights.range('dealy', [0, 1]);
// @ts-expect-error A text column has no range.
flights.range('route', fromRange(input));
// @ts-expect-error The boxes give numbers.
flights.category('origin', fromCheckboxes([input], { parse: Number }));
// @ts-expect-error A windowed query cannot be narrowed.
page.where({ id: 1 });

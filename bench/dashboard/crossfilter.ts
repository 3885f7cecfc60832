import crossfilter from 'crossfilter2';
import { digest } from '../support/measure.js';
import { AXES, BIN_WIDTH, type Dashboard, digestOfTop, type Flight, TOP, weigh } from './workload.js';

export function crossfilterDashboard(rows: Flight[]): Dashboard {
  const flights = crossfilter(rows);
  const dimensions = {
    date: flights.dimension((flight) => flight.date),
    minute: flights.dimension((flight) => flight.minute),
    delay: flights.dimension((flight) => flight.delay),
    distance: flights.dimension((flight) => flight.distance),
  };
  const origin = flights.dimension((flight) => flight.origin);
  const groups = [
    ...AXES.map((axis) => dimensions[axis].group((value) => Math.floor(value / BIN_WIDTH[axis]))),
    origin.group(),
  ];
  const all = flights.groupAll<number>().reduceCount();

  return {
    brush(axis, range) {
      // crossfilter leaves the upper end out.
      if (range) dimensions[axis].filterRange([range[0], range[1] + 1]);
      else dimensions[axis].filterAll();
    },
    choose(origins) {
      const chosen = new Set(origins);
      if (!origins) origin.filterAll();
      else if (origins.length === 1) origin.filterExact(origins[0]);
      else origin.filterFunction((value) => chosen.has(value));
    },
    read() {
      let state = 0;
      for (const group of groups) {
        let weight = 0;
        for (const { key, value } of group.all())
          weight = (weight + weigh(key as number | string, value as number)) | 0;
        state = digest(state, weight);
      }
      return digest(digest(state, all.value()), digestOfTop(dimensions.delay.top(TOP)));
    },
    insert: (flight) => void flights.add([flight]),
    remove: ({ id }) => flights.remove((flight) => flight.id === id),
  };
}

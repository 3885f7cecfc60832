import { digest } from '../support/measure.js';
import {
  type Axis,
  BIN_WIDTH,
  type Brush,
  type Dashboard,
  digestOfTop,
  type Flight,
  TOP,
  weigh,
} from './workload.js';

const OPEN: Brush = [-Infinity, Infinity];
/** Where bin 0 sits in an array of counts, so that early flights fit. */
const ZERO = 1024;

function weighBins(counts: Int32Array): number {
  return counts.reduce((weight, count, at) => (weight + weigh(at - ZERO, count)) | 0, 0);
}

/** One pass over the rows for each read, as one would write it by hand. */
export function loopDashboard(flights: Flight[]): Dashboard {
  const brushes: Record<Axis, Brush> = { date: OPEN, minute: OPEN, delay: OPEN, distance: OPEN };
  let chosen: Set<string> | undefined;

  return {
    brush: (axis, range) => void (brushes[axis] = range ?? OPEN),
    choose: (origins) => void (chosen = origins ? new Set(origins) : undefined),
    read() {
      const { date, minute, delay, distance } = brushes;
      const bins = [16_384, 2048, 2048, 2048].map((length) => new Int32Array(length));
      const origins = new Map<string, number>();
      const top: Flight[] = [];
      let count = 0;
      for (const flight of flights) {
        const fails =
          (flight.date < date[0] || flight.date > date[1] ? 1 : 0) |
          (flight.minute < minute[0] || flight.minute > minute[1] ? 2 : 0) |
          (flight.delay < delay[0] || flight.delay > delay[1] ? 4 : 0) |
          (flight.distance < distance[0] || flight.distance > distance[1] ? 8 : 0) |
          (chosen && !chosen.has(flight.origin) ? 16 : 0);
        if ((fails & ~1) === 0) bins[0][ZERO + Math.floor(flight.date / BIN_WIDTH.date)]++;
        if ((fails & ~2) === 0) bins[1][ZERO + Math.floor(flight.minute / BIN_WIDTH.minute)]++;
        if ((fails & ~4) === 0) bins[2][ZERO + Math.floor(flight.delay / BIN_WIDTH.delay)]++;
        if ((fails & ~8) === 0) bins[3][ZERO + Math.floor(flight.distance / BIN_WIDTH.distance)]++;
        if ((fails & ~16) === 0) origins.set(flight.origin, (origins.get(flight.origin) ?? 0) + 1);
        if (fails !== 0) continue;
        count++;
        if (top.length === TOP && flight.delay <= top[TOP - 1].delay) continue;
        top.push(flight);
        top.sort((a, b) => b.delay - a.delay);
        if (top.length > TOP) top.pop();
      }
      const facet = [...origins].reduce(
        (weight, [origin, departures]) => (weight + weigh(origin, departures)) | 0,
        0,
      );
      return [...bins.map(weighBins), facet, count, digestOfTop(top)].reduce(digest, 0);
    },
    insert: (flight) => void flights.push(flight),
    remove: ({ id }) =>
      void flights.splice(
        flights.findIndex((flight) => flight.id === id),
        1,
      ),
  };
}

import { digest, joined, type Measurements, timeSteps } from '../support/measure.js';
import { seeded } from '../support/random.js';

/* The flights dashboard as work that any engine can do. Nothing here needs Node. */

export interface Flight {
  id: number;
  /** Epoch milliseconds. */
  date: number;
  minute: number;
  delay: number;
  distance: number;
  origin: string;
  destination: string;
}

export const AXES = ['date', 'minute', 'delay', 'distance'] as const;
export type Axis = (typeof AXES)[number];
export const BIN_WIDTH: Record<Axis, number> = { date: 86_400_000, minute: 60, delay: 10, distance: 50 };
export const TOP = 50;

/** Whole numbers, both included. */
export type Brush = [number, number];

export interface Dashboard {
  brush(axis: Axis, range: Brush | null): void;
  choose(origins: string[] | null): void;
  /** A digest of every output: the count, four histograms, the origin facet and the delays of the top 50. */
  read(): number;
  insert(flight: Flight): void;
  remove(flight: Flight): void;
}

/** What one bin or bucket adds to a digest. Empty ones add nothing, and their order does not matter. */
export function weigh(key: number | string, count: number): number {
  const code =
    typeof key === 'number' ? key : key.charCodeAt(0) * 961 + key.charCodeAt(1) * 31 + key.charCodeAt(2);
  return Math.imul(code + 7919, count);
}

/** What the work needs to know of the rows, so that an engine may let go of them. */
export interface Outline {
  axes: Record<Axis, Brush>;
  busiest: string[];
}

export function outlineOf(flights: readonly Flight[]): Outline {
  const departures = new Map<string, number>();
  const date: Brush = [Infinity, -Infinity];
  for (const flight of flights) {
    departures.set(flight.origin, (departures.get(flight.origin) ?? 0) + 1);
    date[0] = Math.min(date[0], flight.date);
    date[1] = Math.max(date[1], flight.date);
  }
  const busiest = [...departures]
    .sort((a, b) => b[1] - a[1] || (a[0] < b[0] ? -1 : 1))
    .slice(0, 16)
    .map(([origin]) => origin);
  return { axes: { date, minute: [0, 1440], delay: [-60, 180], distance: [0, 2500] }, busiest };
}

export const GESTURE_STEPS = 140;
export const WARM_UP_STEPS = 40;

/** The brush between two shares of an axis. */
export function brushAt({ axes }: Outline, axis: Axis, from: number, to: number): Brush {
  const [low, high] = axes[axis];
  return [
    Math.round(low + Math.min(from, to) * (high - low)),
    Math.round(low + Math.max(from, to) * (high - low)),
  ];
}

/** A drag moves a placed brush, a quarter of its axis wide, by 1/400 of the axis a step. */
export function drags(dashboard: Dashboard, outline: Outline, seed: number): Measurements {
  const random = seeded(seed);
  const gestures = [...AXES, ...AXES].map((axis, round) => {
    const start = 0.05 + random() * 0.25;
    const moveTo = (step: number): number => {
      dashboard.brush(axis, brushAt(outline, axis, start + step / 400, start + 0.25 + step / 400));
      return dashboard.read();
    };
    moveTo(0);
    const gesture = timeSteps(GESTURE_STEPS, (step) => moveTo(step + 1));
    // The first round drags each brush alone, and the second with those before it left in place.
    if (round < AXES.length) dashboard.brush(axis, null);
    return gesture;
  });
  for (const axis of AXES) dashboard.brush(axis, null);
  return {
    Drag: joined(gestures),
    'Drag, after step 40': joined(
      gestures.map((gesture) => ({ ...gesture, samples: gesture.samples.slice(WARM_UP_STEPS) })),
    ),
  };
}

/** A jump sets a random range: first on one control at a time, then on a random one of the four. */
export function jumps(dashboard: Dashboard, outline: Outline, seed: number): Measurements {
  const random = seeded(seed);
  const jump = (axis: Axis): number => {
    dashboard.brush(axis, brushAt(outline, axis, random(), random()));
    return dashboard.read();
  };
  const runs = AXES.map((axis) => {
    const run = timeSteps(15, () => jump(axis));
    dashboard.brush(axis, null);
    return run;
  });
  const mixed = timeSteps(60, () => jump(AXES[Math.floor(random() * AXES.length)]));
  for (const axis of AXES) dashboard.brush(axis, null);
  return { Jump: joined(runs), 'Jump, any control': mixed };
}

/** A toggle flips one of the 16 busiest origins, with half of them chosen to begin with. */
export function toggles(dashboard: Dashboard, { busiest }: Outline, seed: number): Measurements {
  const random = seeded(seed);
  const chosen = new Set(busiest.filter((_, i) => i % 2 === 0));
  dashboard.choose([...chosen]);
  const Toggle = timeSteps(60, () => {
    const origin = busiest[Math.floor(random() * busiest.length)];
    if (!chosen.delete(origin)) chosen.add(origin);
    dashboard.choose([...chosen]);
    return dashboard.read();
  });
  dashboard.choose(null);
  return { Toggle };
}

export function digestOfTop(flights: readonly { delay: number }[]): number {
  let state = 0;
  for (const flight of flights) state = digest(state, flight.delay);
  return state;
}

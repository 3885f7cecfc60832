import itemsjs from 'itemsjs';
import { fromRows } from 'rx-sluice';
import { BehaviorSubject } from 'rxjs';
import { flightSchema } from './dashboard/sluice.js';
import { type Flight, outlineOf, weigh } from './dashboard/workload.js';
import { loadFlights } from './support/flights.js';
import { compare, type Engine } from './support/harness.js';
import { timeSteps } from './support/measure.js';
import { seeded } from './support/random.js';

const FACETS = ['origin', 'destination'] as const;
type Facet = (typeof FACETS)[number];

/** Returns a function that takes the ticked boxes, and gives a digest of the count and both cross-filtered facets. */
type Shop = (flights: Flight[]) => (ticked: Record<Facet, string[]>, changed: Facet) => number;

const sluice: Shop = (rows) => {
  const inputs = {
    origin: new BehaviorSubject<string[] | null>(null),
    destination: new BehaviorSubject<string[] | null>(null),
  };
  const shown = fromRows(flightSchema, rows)
    .category('origin', inputs.origin)
    .category('destination', inputs.destination);
  const outputs = new Int32Array(3);
  FACETS.forEach((facet, i) =>
    shown
      .without(facet)
      .facet$(facet)
      .subscribe((buckets) => {
        outputs[i] = 0;
        for (const { value, count } of buckets) outputs[i] += weigh(value as string, count);
      }),
  );
  shown.count$().subscribe((count) => (outputs[2] = count));
  return (ticked, changed) => {
    inputs[changed].next(ticked[changed].length > 0 ? ticked[changed] : null);
    return (outputs[0] + outputs[1] + outputs[2]) | 0;
  };
};

const items: Shop = (rows) => {
  const aggregation = {
    title: '',
    size: 1000,
    conjunction: false,
    hide_zero_doc_count: true,
    chosen_filters_on_top: false,
  };
  const index = itemsjs(rows, {
    aggregations: { origin: aggregation, destination: aggregation },
    native_search_enabled: false,
  });
  return (filters) => {
    const { pagination, data } = index.search({ per_page: 1, filters });
    let weight = pagination.total;
    for (const facet of FACETS) {
      for (const { key, doc_count } of data.aggregations[facet].buckets)
        weight = (weight + weigh(key, doc_count)) | 0;
    }
    return weight;
  };
};

function engine(shop: Shop): Engine {
  return async (setting) => {
    const flights = await loadFlights(setting.rows, setting);
    const { busiest } = outlineOf(flights);
    const random = seeded(setting.seed);
    const show = shop(flights);
    const ticked: Record<Facet, string[]> = { origin: [], destination: [] };
    const toggle = (): number => {
      const facet = FACETS[Math.floor(random() * FACETS.length)];
      const airport = busiest[Math.floor(random() * busiest.length)];
      ticked[facet] = ticked[facet].includes(airport)
        ? ticked[facet].filter((other) => other !== airport)
        : [...ticked[facet], airport];
      return show(ticked, facet);
    };
    return { 'Toggle with two facets': timeSteps(400, toggle) };
  };
}

await compare('Facets', { Sluice: engine(sluice), itemsjs: engine(items) }, [
  { rows: 10_000 },
  { rows: 100_000 },
]);

import type { Meta, StoryObj } from '@storybook/html-vite';
import { story } from '../shared/page.js';
import { connectFlights } from './connect.js';
import { dashboard } from './dashboard.js';
import { loadFlights } from './load.js';
import { FLIGHT_COUNT, FLIGHTS_CREDIT } from './schema.js';

export default { title: 'Flights' } satisfies Meta;

export const Dashboard: StoryObj = story(
  {
    title: 'Three million flights',
    summary:
      'Drag across any chart. Every figure is exact, and worked out in this tab from the rows that changed.',
    credit: FLIGHTS_CREDIT,
  },
  async (page) => [await dashboard(await loadFlights(page, FLIGHT_COUNT))],
);

export const WorkerMode: StoryObj = story(
  {
    title: 'Three million flights, in a worker',
    summary: 'The same queries and renderers. Only the line that makes the table differs.',
    credit: FLIGHTS_CREDIT,
  },
  async (page) => [await dashboard(await connectFlights(page))],
);

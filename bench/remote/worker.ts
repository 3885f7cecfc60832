import { workerData } from 'node:worker_threads';
import { fromRows } from 'rx-sluice';
import { exposeTable } from 'rx-sluice/worker';
import { flightSchema } from '../dashboard/sluice.js';
import { loadFlights } from '../support/flights.js';

exposeTable(fromRows(flightSchema, await loadFlights(workerData as number)));

import { table } from 'rx-sluice';
import { exposeTable } from 'rx-sluice/worker';
import { readFlights } from './load.js';
import { FLIGHT_COUNT, flightSchema } from './schema.js';

const flights = table(flightSchema);
// Exposed while still empty, so that the page can follow the row count as progress.
exposeTable(flights);

async function fill(): Promise<void> {
  for await (const slice of readFlights(FLIGHT_COUNT)) flights.insertMany(slice);
}

// Unlike a rejected promise, a reported error reaches the page's subscribers.
fill().catch(reportError);

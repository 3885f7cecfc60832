import { join } from 'node:path';
import { ROOT, serveStorybook } from '../support/storybook.js';
import { drag } from './gestures.js';

/* Remakes the README's picture: npx tsx spec/stories/screenshot.ts */

const storybook = await serveStorybook();
try {
  const page = await storybook.open('flights--dashboard', { deviceScaleFactor: 1.25 });
  await page.getByLabel('Exclude routes').fill('newark');
  await drag(page, 'Distance (miles)', 0.08, 0.6);
  for (const name of ['ORD', 'ATL', 'LAX', 'DEN']) await page.getByRole('checkbox', { name }).check();
  await drag(page, 'Delay (minutes)', 0.36, 1.01);
  await drag(page, 'Minute of day', 0.5, 0.8, 30);
  await drag(page, 'Minute of day', 0.6, 0.7, 50);
  await page.screenshot({
    path: join(ROOT, 'docs/images/flights.png'),
    fullPage: true,
    animations: 'disabled',
  });
} finally {
  await storybook.close();
}

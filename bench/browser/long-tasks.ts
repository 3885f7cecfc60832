import type { Page } from 'playwright-core';
import { drag } from '../../spec/stories/gestures.js';
import { serveStorybook } from '../../spec/support/storybook.js';

const STEPS = 30;

/**
 * Runs in the page before its own scripts. It notes the tasks of 50 ms or more from the story's first render on,
 * which leaves out Storybook's own start-up, and counts the steps that the page draws.
 */
const RECORDER = `
  const tasks = [];
  let [steps, renderedAt] = [0, Infinity];
  const observer = new PerformanceObserver((list) => tasks.push(...list.getEntries()));
  observer.observe({ type: 'longtask' });
  new MutationObserver((changes) => {
    if (renderedAt === Infinity && document.querySelector('main.page')) renderedAt = performance.now();
    if (changes.some(({ target }) => target.ariaLabel === 'Rows added')) steps++;
  }).observe(document, { subtree: true, childList: true });
  window.takeRecords = async () => {
    await new Promise((resume) => requestAnimationFrame(() => setTimeout(resume, 300)));
    const long = [...tasks.splice(0), ...observer.takeRecords()].filter((task) => task.startTime >= renderedAt);
    return { tasks: long.map((task) => task.duration), steps };
  };`;

interface Records {
  tasks: number[];
  steps: number;
}

/** Draws a brush on each chart with the mouse, and then slides it. */
async function dragEveryChart(page: Page): Promise<void> {
  for (const title of ['Date', 'Minute of day', 'Delay (minutes)', 'Distance (miles)']) {
    await drag(page, title, 0.15, 0.65, STEPS);
    await drag(page, title, 0.4, 0.5, STEPS);
  }
}

function describeTasks({ tasks }: Records): string {
  return tasks.length > 0 ? `${tasks.length}, the longest ${Math.max(...tasks)} ms` : '0';
}

/** Long tasks on the main thread of the flights story. It fails the run if worker mode has any. */
export async function countLongTasks(): Promise<void> {
  const storybook = await serveStorybook();
  console.log('### Long tasks on the main thread, flights story, 3,000,000 rows\n');
  console.log('| Table | Loading | Dragging | Steps drawn |\n| --- | --- | --- | --- |');
  try {
    for (const [place, id] of Object.entries({ 'Main thread': 'dashboard', Worker: 'worker-mode' })) {
      const page = await storybook.browser.newPage({ viewport: { width: 1440, height: 900 } });
      await page.addInitScript(RECORDER);
      await page.goto(`${storybook.url}iframe.html?id=flights--${id}`);
      await page.waitForFunction(`document.querySelector('.results li')`, null, { timeout: 120_000 });
      const loading = await page.evaluate<Records>('takeRecords()');
      await dragEveryChart(page);
      const dragging = await page.evaluate<Records>('takeRecords()');
      await page.close();

      console.log(
        `| ${place} | ${describeTasks(loading)} | ${describeTasks(dragging)} | ${dragging.steps - loading.steps} |`,
      );
      if (place === 'Worker' && loading.tasks.length + dragging.tasks.length > 0) process.exitCode = 1;
    }
  } finally {
    await storybook.close();
  }
}

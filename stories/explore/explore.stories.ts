import type { Meta, StoryObj } from '@storybook/html-vite';
import { download } from '../shared/download.js';
import { button, h, labelled } from '../shared/element.js';
import { formatNumber } from '../shared/format.js';
import { story } from '../shared/page.js';
import { readAddress } from './address.js';
import './explore.css';
import { explorer } from './explorer.js';
import { fileSettings } from './file-settings.js';
import { EXTENSIONS, openFile } from './open-file.js';

export default { title: 'Explore' } satisfies Meta;

const SAMPLES = new Map([
  ['movies.json', new URL('../../node_modules/vega-datasets/data/movies.json', import.meta.url)],
  ['birdstrikes.csv', new URL('../../node_modules/vega-datasets/data/birdstrikes.csv', import.meta.url)],
]);

export const YourOwnFile: StoryObj = story(
  {
    title: 'Explore your own file',
    summary:
      'Drop a CSV, JSON, Arrow or Parquet file anywhere. It stays in this tab; its name and your filters go in the address.',
    credit: 'Samples from vega-datasets. Bird strikes: Federal Aviation Administration.',
  },
  ({ signal, onLeave, warn }) => {
    const status = h('p', { role: 'status', class: 'muted' });
    const view = h('div', { class: 'stack' });
    const settings = fileSettings();
    let shown: AbortController | undefined;
    let latest: AbortController | undefined;
    onLeave(() => [shown, latest].forEach((attempt) => attempt?.abort()));

    /** The file on show stays until another has been read in full. */
    async function open(name: string, source: Blob | URL): Promise<void> {
      if (latest !== shown) latest?.abort();
      const attempt = (latest = new AbortController());
      settings.element.onchange = () => void open(name, source);
      warn('');
      view.dataset.reading = `Reading ${name}…`;
      try {
        const blob = source instanceof URL ? await (await download(source)).blob() : source;
        const table = await openFile(new File([blob], name), settings.read(), attempt.signal);
        const count = await table.count();
        view.replaceChildren(...(await explorer(table, name, attempt.signal, warn)));
        status.textContent = `${name}: ${formatNumber(count)} rows`;
        shown?.abort();
        shown = attempt;
      } catch (error) {
        if (!attempt.signal.aborted) warn(`Could not read ${name}. ${(error as Error).message}`);
        attempt.abort();
      }
      if (latest === attempt) delete view.dataset.reading;
    }

    const openFirst = ([file]: Iterable<File> = []): void => void (file && open(file.name, file));
    const picker = h('input', { type: 'file', accept: EXTENSIONS.join() });
    picker.onchange = () => {
      openFirst(picker.files!);
      // Choosing the same file again, once mended, must count as a change.
      picker.value = '';
    };
    window.addEventListener('dragover', (event) => event.preventDefault(), { signal });
    window.addEventListener(
      'drop',
      (event) => {
        event.preventDefault();
        openFirst(event.dataTransfer?.files);
      },
      { signal },
    );

    const { file } = readAddress();
    if (file && SAMPLES.has(file)) void open(file, SAMPLES.get(file)!);
    else if (file) status.textContent = `Open ${file} to apply the filters in the address.`;

    const samples = [...SAMPLES].map(([name, url]) => button(name, () => void open(name, url)));
    const sampleRow = h('div', { class: 'row' }, h('span', { class: 'muted' }, 'Or try'), ...samples);
    const bar = h(
      'div',
      { class: 'card row drop' },
      labelled('Your file', picker),
      sampleRow,
      status,
      settings.element,
    );
    return [bar, view];
  },
);

import type { StoryObj } from '@storybook/html-vite';
import { h } from './element.js';

export interface Page {
  /** Aborted when the reader leaves the story. */
  signal: AbortSignal;
  onLeave: (cleanUp: () => void) => void;
  /** Shows a problem to the reader. Empty text clears it. */
  warn: (message: string) => void;
  /** Fills the progress bar, which shows until the story returns its content. */
  progress: (share: number) => void;
}

interface Heading {
  title: string;
  summary: string;
  credit: string;
}

/** A story with a heading, a progress bar while `build` loads its data, and a place for errors. */
export function story(
  { title, summary, credit }: Heading,
  build: (page: Page) => Promise<Node[]> | Node[],
): StoryObj {
  return {
    render(_, { abortSignal: signal }) {
      const bar = h('progress', { 'aria-label': 'Loading' });
      const content = h('div', { class: 'content' }, h('div', { class: 'card loading' }, 'Loading…', bar));
      const alert = h('p', { role: 'alert' });
      const header = h('header', {}, h('h1', {}, title), h('p', {}, summary));
      const main = h('main', { class: 'page', 'aria-busy': 'true' });
      main.append(header, alert, content, h('footer', {}, credit));

      const page: Page = {
        signal,
        onLeave: (cleanUp) => (signal.aborted ? cleanUp() : signal.addEventListener('abort', cleanUp)),
        warn: (message) => (alert.textContent = message),
        progress: (share) => (bar.value = share),
      };
      // RxJS reports here the errors that no subscriber handles.
      window.addEventListener('error', ({ error }) => error && page.warn(error.message), {
        signal,
      });
      void Promise.resolve(page)
        .then(build)
        .catch((error: Error) => {
          page.warn(error.message);
          return [];
        })
        .then((nodes) => content.replaceChildren(...nodes))
        .finally(() => main.removeAttribute('aria-busy'));
      return main;
    },
  };
}

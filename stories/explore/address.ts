import type { QueryJson } from 'rx-sluice';

// A story runs in a frame, and the address that readers copy is that of the window around it.
const { location, history } = window.parent;

/** The file name and the saved view in the address. They are in its fragment, which no server gets. */
export function readAddress(): { file: string | null; view: string | null } {
  const fragment = new URLSearchParams(location.hash.slice(1));
  return { file: fragment.get('file'), view: fragment.get('view') };
}

export function writeAddress(file: string, view: QueryJson): void {
  const url = new URL(location.href);
  const where = view.where.filter(({ op }) => op !== 'off');
  url.hash = String(new URLSearchParams({ file, view: JSON.stringify({ ...view, where }) }));
  history.replaceState(history.state, '', url);
}

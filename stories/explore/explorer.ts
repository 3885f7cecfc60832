import type { TermJson } from 'rx-sluice';
import { debounceTime, fromEvent, merge, takeUntil } from 'rxjs';
import { h } from '../shared/element.js';
import { readAddress, writeAddress } from './address.js';
import { type Control, controlFor } from './controls.js';
import type { FileQuery, FileTable } from './open-file.js';
import { pagedList } from './paged-list.js';

function columnOf(term: TermJson): string | undefined {
  return 'column' in term ? term.column : 'columns' in term ? term.columns[0] : undefined;
}

/** The filters that the address holds for this file. `fromJSON` checks them against the table. */
function savedTerms(table: FileTable, fileName: string, warn: (message: string) => void): TermJson[] {
  const { file, view } = readAddress();
  try {
    return file === fileName && view ? table.fromJSON(view).toJSON().where : [];
  } catch (error) {
    warn(`The filters in the address do not fit this file. ${(error as Error).message}`);
    return [];
  }
}

/** A control for each column of any table, and its rows. The address follows the filters until `signal` aborts. */
export async function explorer(
  table: FileTable,
  fileName: string,
  signal: AbortSignal,
  warn: (message: string) => void,
): Promise<Node[]> {
  const saved = savedTerms(table, fileName, warn);
  const controls: (Control & { name: string })[] = [];
  for (const name of Object.keys(table.schema)) {
    const term = saved.find((candidate) => columnOf(candidate) === name);
    const control = await controlFor(table, name, term);
    if (control) controls.push({ name, ...control });
  }
  const shown = controls.reduce<FileQuery>((query, control) => control.narrow(query), table);
  const applied = new Set(shown.toJSON().where.map((term) => JSON.stringify(term)));
  if (saved.some((term) => !applied.has(JSON.stringify(term))))
    warn('The address holds filters that these controls cannot show. Only those on show apply.');
  for (const control of controls) control.follow?.(shown.without(control.name));

  const refiltered$ = merge(...controls.map(({ input$ }) => input$)).pipe(
    takeUntil(fromEvent(signal, 'abort')),
  );
  // Browsers limit how often a page may change its address.
  refiltered$
    .pipe(debounceTime(200))
    .subscribe(() => signal.aborted || writeAddress(fileName, shown.toJSON()));

  const [searches, charts] = [0, 1].map(() => h('div', { class: 'tiles columns' }));
  for (const { element, follow } of controls) (follow ? charts : searches).append(element);
  return [pagedList(shown, table.schema, refiltered$), searches, charts];
}

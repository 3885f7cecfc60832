import type { TermJson } from 'rx-sluice';
import { fromText } from 'rx-sluice/dom';
import type { Observable } from 'rxjs';
import { card, searchBox } from '../shared/element.js';
import { facet } from '../shared/facet.js';
import { histogram } from '../shared/histogram.js';
import type { FileQuery, FileTable } from './open-file.js';

const MOST_CHOICES = 50;

export interface Control {
  element: HTMLElement;
  input$: Observable<unknown>;
  narrow(query: FileQuery): FileQuery;
  /** Starts drawing, given the query with every other control's filter. */
  follow?: (others: FileQuery) => void;
}

function rangeControl(name: string, isDate: boolean, saved?: TermJson): Control {
  const initial = saved?.op === 'range' ? ([saved.gte, saved.lte] as (number | undefined)[]) : [];
  const chart = histogram(
    name,
    isDate ? { type: 'date', colour: 'violet', initial } : { colour: 'green', initial },
  );
  return {
    element: chart.element,
    input$: chart.range$,
    narrow: (query) => query.range(name, chart.range$),
    follow: (others) =>
      others.histogram$(name, { count: 40 }).subscribe(chart.draw as (bins: unknown) => void),
  };
}

function choiceControl(name: string, saved?: TermJson): Control {
  const { element, ticked$, draw } = facet<unknown>(name, saved?.op === 'in' ? saved.values : []);
  return {
    element,
    input$: ticked$,
    narrow: (query) => query.category(name, ticked$),
    follow: (others) => others.facet$(name, { limit: MOST_CHOICES, keep: ticked$ }).subscribe(draw),
  };
}

function textControl(name: string, byWord: boolean, saved?: TermJson): Control {
  const value = saved?.op === 'text' ? saved.text : saved?.op === 'in' ? `${saved.values[0] as string}` : '';
  const box = searchBox(byWord ? 'Search by word' : 'Exact value', value);
  box.ariaLabel = name;
  const input$ = fromText(box);
  return {
    element: card(name, box),
    input$,
    narrow: (query) => (byWord ? query.text(name, input$) : query.category(name, input$)),
  };
}

/** The control that suits a column, set to a term of a saved view. A JSON column has none. */
export async function controlFor(
  table: FileTable,
  name: string,
  saved?: TermJson,
): Promise<Control | undefined> {
  const { family } = table.schema[name];
  if (family === 'json') return undefined;
  if (family === 'number' || family === 'ordinal') return rangeControl(name, family === 'ordinal', saved);
  if (family !== 'text' && family !== 'string') return choiceControl(name, saved);
  const values = await table.facet(name, { limit: MOST_CHOICES + 1 });
  const isFewAndRepeated = values.length <= MOST_CHOICES && values[0].count > 1;
  return isFewAndRepeated ? choiceControl(name, saved) : textControl(name, family === 'text', saved);
}

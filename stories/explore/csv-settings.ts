import type { CsvOptions } from 'rx-sluice/csv';
import { dropDown, h, labelled } from '../shared/element.js';

/** What a CSV may leave open. `fromCsv` never guesses, so the reader needs a way to say. */
export function csvSettings(): { element: HTMLElement; read: () => CsvOptions } {
  const dates = dropDown({ 'As in the file': '', 'Day first': 'dd/MM/yyyy', 'Month first': 'MM/dd/yyyy' });
  const decimal = dropDown({ 'As in the file': '', 'Point: 1.5': '.', 'Comma: 1,5': ',' });
  return {
    element: h('div', { class: 'row' }, labelled('CSV dateFormat', dates), labelled('CSV decimal', decimal)),
    read: () => ({
      dateFormat: dates.value || undefined,
      decimal: (decimal.value as '.' | ',') || undefined,
    }),
  };
}

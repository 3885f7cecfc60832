import type { CsvOptions } from 'rx-sluice/csv';
import { dropDown, h, labelled } from '../shared/element.js';

/** What a file may leave open. `fromCsv` never guesses, so the reader needs a way to say. */
export function fileSettings(): { element: HTMLElement; read: () => CsvOptions } {
  const dates = dropDown({ 'As in the file': '', 'Day first': 'dd/MM/yyyy', 'Month first': 'MM/dd/yyyy' });
  const decimal = dropDown({ 'As in the file': '', 'Point: 1.5': '.', 'Comma: 1,5': ',' });
  const missing = h('input', { type: 'text', placeholder: 'Such as NA', size: 10 });
  const fields = [
    labelled('dateFormat', dates),
    labelled('CSV decimal', decimal),
    labelled('Missing value', missing),
  ];
  return {
    element: h('div', { class: 'row' }, ...fields),
    read: () => ({
      dateFormat: dates.value || undefined,
      decimal: (decimal.value as '.' | ',') || undefined,
      missing: [missing.value.trim()],
    }),
  };
}

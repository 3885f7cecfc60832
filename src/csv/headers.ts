import { fail, show } from '../schema/errors.js';
import type { Fields } from '../schema/fields.js';

/** A name for each header, also for one that is blank or repeated. */
export function distinctNames(headers: readonly string[]): string[] {
  const taken = new Set(headers);
  const counts = new Map<string, number>();
  return headers.map((header, index) => {
    let name = header;
    let count = header === '' ? index + 1 : (counts.get(header) ?? 0) + 1;
    if (header === '' || count > 1) {
      while (taken.has((name = `${header || 'column'} ${count}`))) count++;
      taken.add(name);
    }
    counts.set(header, count);
    return name;
  });
}

const loosely = (name: string): string =>
  name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\s_-]+/g, '');

/** The schema's name for each header: its own, or else the only one that differs just in case and spacing. */
export function schemaNames(headers: readonly string[], fields: Fields): string[] {
  const exact = new Set(headers);
  /** `null` where two names are alike. */
  const similar = new Map<string, string | null>();
  for (const { name } of fields.all) {
    if (!exact.has(name)) similar.set(loosely(name), similar.has(loosely(name)) ? null : name);
  }
  const names = headers.map(
    (header) =>
      fields.find(header)?.name ?? similar.get(loosely(header)) ?? fields.refuse(header, ' in the file'),
  );
  const repeated = names.find((name, index) => names.indexOf(name) < index);
  if (repeated !== undefined)
    fail('INVALID_FILE', `Two headers stand for the column ${show(repeated)}. Rename one.`);
  return names;
}

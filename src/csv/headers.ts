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
  const free = fields.all.map((field) => field.name).filter((name) => !headers.includes(name));
  const names = headers.map((header) => {
    if (fields.find(header)) return header;
    const similar = free.filter((name) => loosely(name) === loosely(header));
    return similar.length === 1 ? similar[0] : fields.refuse(header, ' in the file');
  });
  const repeated = names.find((name, index) => names.indexOf(name) < index);
  if (repeated !== undefined)
    fail('INVALID_FILE', `Two headers stand for the column ${show(repeated)}. Rename one.`);
  return names;
}

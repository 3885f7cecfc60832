import type { Field } from '../schema/field.js';
import { type DecimalMark, readNumber } from './numbers.js';

/** The member of a closed set that the text spells, or else the text. */
function memberOf(text: string, values: readonly unknown[] | undefined, decimal: DecimalMark): unknown {
  if (!values || values.includes(text)) return text;
  const trimmed = text.trim();
  const number = readNumber(trimmed, decimal);
  const spells = (value: unknown): boolean =>
    typeof value === 'boolean'
      ? String(value) === trimmed.toLowerCase()
      : value === trimmed || value === number;
  return values.find(spells) ?? text;
}

/** The value for a cell of a column that is not read as numbers, dates or flags. */
export function valueOfText(text: string | null, field: Field, decimal: DecimalMark = '.'): unknown {
  const { family, values, options } = field.column;
  if (text === null) {
    if (field.nullable || options.key) return null;
    if (family === 'tags' && !options.parse) return [];
    return field.column.kind === 'string' || family === 'text' ? '' : null;
  }
  if (options.parse) return text;
  if (family === 'json' || (family === 'tags' && /^\s*\[/.test(text)))
    return field.attempt(JSON.parse, text, undefined);
  if (family !== 'tags') return memberOf(text, values, decimal);
  const tags = text.split(/[,;|]/).map((tag) => tag.trim());
  return tags.filter((tag) => tag !== '').map((tag) => memberOf(tag, values, decimal));
}

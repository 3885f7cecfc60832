import { MISSING_ADVICE, show } from '../schema/errors.js';
import type { Field } from '../schema/field.js';
import { checkLimit } from '../schema/limits.js';
import { isNullish } from '../schema/values.js';
import { allOf, group, off, type Term } from './term.js';

/** Every word of `text` must occur in one or another of the fields. */
export function textTerm(fields: readonly Field[], text: unknown): Term {
  if (typeof text !== 'string') {
    const advice = isNullish(text) ? `. ${MISSING_ADVICE}` : '';
    return fields[0].refuse(undefined, `a search takes a string, not ${show(text)}${advice}`);
  }
  checkLimit('searchLength', text.length, 'characters in a search');
  const columns = fields.map((field) => field.name);
  const alike = fields.every((field) => field.analyzer === fields[0].analyzer);
  const required = alike ? byWord(fields, text) : byChunk(fields, text);
  return required.length === 0 ? off(columns) : { op: 'text', columns, text, means: allOf(required) };
}

function byWord(fields: readonly Field[], text: string): Term[] {
  return fields[0].analyzer!.search(text).map((word) =>
    group(
      'or',
      fields.map((field) => ({ op: 'word', column: field.name, ...word })),
    ),
  );
}

/** Columns that split text differently agree only on white space. A stop word of one is required of none. */
function byChunk(fields: readonly Field[], text: string): Term[] {
  return (text.match(/\S+\s?/g) ?? []).flatMap((chunk) => {
    const readings = fields.map((field) => byWord([field], chunk));
    return readings.some((words) => words.length === 0) ? [] : group('or', readings.map(allOf));
  });
}

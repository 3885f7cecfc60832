import { type Analyzer, analyzerFor } from './analyzer.js';
import { fail, show } from './errors.js';
import { checkLimit } from './limits.js';
import type { SearchOptions } from './types.js';

/** A stretch of the original string: `text.slice(start, end)`. */
export interface Highlight {
  start: number;
  end: number;
}

/** A character with all that normalising may merge into it: marks, halfwidth voicing and Hangul jamo. */
const CHARACTER = /[^][\p{M}\uff9e\uff9f\u1160-\u11ff]*/gu;

/** Normalises text, and notes for each code unit of the outcome where in the original it came from. */
function normalizeTraced(text: string, analyzer: Analyzer): { normal: string; origins: Highlight[] } {
  const whole = analyzer.normalize(text);
  const trace = (pieces: RegExp): { normal: string; origins: Highlight[] } => {
    let normal = '';
    const origins: Highlight[] = [];
    for (const { 0: piece, index: start } of text.matchAll(pieces)) {
      normal += analyzer.normalize(piece);
      while (origins.length < normal.length) origins.push({ start, end: start + piece.length });
    }
    return { normal, origins };
  };
  const byCharacter = trace(CHARACTER);
  // A custom normaliser, such as a stemmer, may work on whole words only.
  return byCharacter.normal === whole ? byCharacter : trace(/[\p{L}\p{N}\p{M}]+|[^]/gu);
}

/**
 * Where the words of a search occur in a text: ascending, without overlaps, and never markup.
 * Pass a text column's own options if it has any.
 *
 * @example
 * highlight('Crème brûlée', 'creme bru'); // [{ start: 0, end: 5 }, { start: 6, end: 9 }]
 */
export function highlight(
  text: string | null | undefined,
  input: string | null | undefined,
  options: SearchOptions = {},
): Highlight[] {
  const wrong = [text, input].find((value) => typeof (value ?? '') !== 'string');
  if (wrong !== undefined) fail('INVALID_VALUE', `highlight takes two strings, not ${show(wrong)}.`);
  if (!text || !input) return [];
  checkLimit('searchLength', input.length, 'characters in a search');
  const analyzer = analyzerFor(options);
  const wanted = analyzer.typedWords(input);
  const { normal, origins } = normalizeTraced(text, analyzer);
  const found: Highlight[] = [];
  const mark = (at: number, length: number): void => {
    found.push({ start: origins[at].start, end: origins[at + length - 1].end });
  };

  let cursor = 0;
  for (const token of analyzer.split(normal)) {
    const at = normal.indexOf(token, cursor);
    if (at < 0) continue;
    cursor = at + token.length;
    for (const { word, prefix } of wanted) {
      if (analyzer.isUnspaced(word)) {
        for (let i = token.indexOf(word); i >= 0; i = token.indexOf(word, i + 1)) mark(at + i, word.length);
      } else if (prefix ? token.startsWith(word) : token === word) mark(at, word.length);
    }
  }
  return mergeOverlaps(found);
}

function mergeOverlaps(stretches: Highlight[]): Highlight[] {
  const merged: Highlight[] = [];
  for (const stretch of stretches.sort((a, b) => a.start - b.start)) {
    const last = merged.at(-1);
    if (last && stretch.start <= last.end) last.end = Math.max(last.end, stretch.end);
    else merged.push(stretch);
  }
  return merged;
}

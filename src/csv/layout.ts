import Papa from 'papaparse';
import { fail, show } from '../schema/errors.js';
import { countTitles, isData, isFilled, isUnitsRow, type Row } from './margins.js';

/** How a file is divided into cells, and where its table starts. */
export interface Layout {
  /** `undefined` in a file of one column. */
  readonly delimiter: string | undefined;
  /** How many rows that are not blank stand above the header. */
  readonly titles: number;
  readonly hasUnitsRow: boolean;
}

interface Trial extends Layout {
  readonly rows: readonly Row[];
  /** The share of rows that have as many cells as the header. */
  readonly agreement: number;
}

/** In order of preference: the later ones are more often part of a value. */
const DELIMITERS = ['\t', ';', ', ', ',', '|'];
const SAMPLE_LENGTH = 200_000;
const SAMPLE_ROWS = 100;
const ONE_COLUMN: Layout = { delimiter: undefined, titles: 0, hasUnitsRow: false };

function tryDelimiter(sample: string, delimiter: string): Trial {
  const { data, errors } = Papa.parse<string[]>(sample, { delimiter, newline: '\n', preview: SAMPLE_ROWS });
  const rows = data.filter((row) => row.some(isFilled));
  const titles = countTitles(rows);
  const [header = [], first = [], ...rest] = rows.slice(titles);
  const agreeing = rows.slice(titles).filter((row) => row.length === header.length).length;
  // Quotes that end in the wrong place, or a title above rows that disagree, speak for another delimiter.
  const isQuotedWell = !errors.some(({ code }) => code === 'InvalidQuotes');
  const isTable =
    header.length > 1 && (titles === 0 || (agreeing > 1 && agreeing * 2 > rows.length - titles));
  const agreement = isTable ? agreeing / rows.length / (isQuotedWell ? 1 : 2) : 0;
  return { delimiter, titles, hasUnitsRow: isUnitsRow(first, rest), rows, agreement };
}

/** "tags" above "red|blue", or "name" above "Lee, Ann", is as likely one column as a title above two. */
function checkTitle({ delimiter, titles, rows }: Trial, sample: string): void {
  const isProse = delimiter === ',' && rows[titles]?.slice(1).every((cell) => cell.startsWith(' '));
  const isList = (delimiter === ';' || delimiter === '|') && /^\S+\n/.test(sample);
  const isDoubtful =
    (isProse || isList) && titles > 0 && /^[^\n;|]+\n[^\n]/.test(sample) && rows[0].length === 1;
  if (!isDoubtful || rows.some((row) => row.some(isData))) return;
  fail(
    'AMBIGUOUS_DATA',
    `The CSV starts with ${show(rows[0][0])}, which may be a title or the header of its only column. ` +
      `Pass delimiter: '${delimiter}' for a title, or '${isProse ? '\\t' : ','}' for one column.`,
  );
}

/** The layout under which most rows have as many cells as the header. */
export function detectLayout(text: string, delimiter: string | undefined): Layout {
  const start = text.lastIndexOf('\n', text.search(/\S/)) + 1;
  const sample = text.slice(start, start + SAMPLE_LENGTH);
  if (delimiter) return tryDelimiter(sample, delimiter);
  // A space after each comma only matters where it hides the quote that opens a cell.
  const tried = DELIMITERS.filter((mark) => sample.includes(mark === ', ' ? ', "' : mark));
  const trials = tried.map((mark) => tryDelimiter(sample, mark));
  const most = Math.max(...trials.map(({ agreement }) => agreement));
  const best = trials.find(({ agreement }) => agreement > 0 && agreement === most);
  if (best) checkTitle(best, sample);
  return best ?? ONE_COLUMN;
}

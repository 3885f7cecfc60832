import { fail, show } from '../schema/errors.js';
import { checkLimit } from '../schema/limits.js';
import { NumberVector } from '../storage/number-vector.js';
import { detectLayout, type Layout } from './layout.js';
import { isFilled, isTotalsRow, type Row } from './margins.js';
import { lineAt, readRecords, refuseLine } from './records.js';
import { TextColumn } from './text-column.js';

/** Excel's way to name the delimiter, on a first line of its own. */
const SEP_LINE = /^"?sep=([^"\r\n])"?[^\w\n]*(?=\n)/i;

/** The cells of a file's table, as text. */
export class Grid {
  readonly layout: Layout;
  private readonly text: string;
  /** Where each row starts in the text. */
  private readonly starts = new NumberVector();
  private cells: TextColumn[] = [];
  /** How many cells a row needs: up to the last that has a header. */
  private needed = 0;
  /** Whether the file has spaces around its cells, as its header shows. */
  private isPadded = false;

  constructor(source: string, delimiter: string | undefined) {
    const unified = /^[^\n]*\r/.test(source) ? source.replace(/\r\n?/g, '\n') : source;
    this.text = unified.replace(SEP_LINE, '');
    this.layout = detectLayout(this.text, delimiter ?? SEP_LINE.exec(unified)?.[1]);
    this.readRows();
    if (this.cells.length === 0) fail('INVALID_FILE', 'The CSV is empty. It needs a header row at least.');
  }

  get length(): number {
    return this.starts.length;
  }

  /** Without those that have neither header nor values, which spreadsheets save. */
  columns(): TextColumn[] {
    return this.cells.filter(
      ({ header, texts }) => header !== '' || texts.some((text) => text && isFilled(text)),
    );
  }

  /** The line, from 1, on which a row starts. */
  lineOf(row: number): number {
    return lineAt(this.text, this.starts.get(row));
  }

  private readRows(): void {
    const { text, layout } = this;
    let belowHeader = -layout.titles;
    // A row is held back until the next arrives, since the last may be the totals.
    let held: Row | undefined;
    let heldStart = 0;
    readRecords(text, layout.delimiter, (row, start) => {
      if (!row.some(isFilled)) return;
      if (held) this.addRow(held, heldStart);
      if (belowHeader === 0) this.setHeaders(row);
      if (belowHeader++ > (layout.hasUnitsRow ? 1 : 0)) held = row;
      heldStart = start;
    });
    if (held && !(this.length > 1 && isTotalsRow(held, (column) => this.cells[column]?.toArray() ?? [])))
      this.addRow(held, heldStart);
  }

  private setHeaders(row: Row): void {
    checkLimit('columns', row.length, 'columns');
    this.cells = row.map((header) => new TextColumn(header.trim()));
    this.needed = row.map(isFilled).lastIndexOf(true) + 1;
    this.isPadded = row.some((header) => header !== header.trim());
  }

  private addRow(row: Row, start: number): void {
    const { cells, isPadded } = this;
    const isLong = row.length > cells.length && row.slice(cells.length).some(isFilled);
    if (isLong || row.length < this.needed) {
      const advice = isLong ? 'Quote a value that holds the delimiter' : 'Complete the row, or remove it';
      const count = row.length === 1 ? '1 cell' : `${row.length} cells`;
      refuseLine(
        this.text,
        start,
        `has ${count}, and the header has ${cells.length}: ${show(row)}. ${advice}`,
      );
    }
    checkLimit('rows', this.length + 1, 'rows');
    this.starts.push(start);
    for (let i = 0; i < cells.length; i++) cells[i].push((isPadded ? row[i]?.trim() : row[i]) || null);
  }
}

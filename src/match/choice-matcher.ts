import type { Catalog } from '../indexes/catalog.js';
import type { SortedIndex } from '../indexes/sorted-index.js';
import type { Spans } from '../indexes/spans.js';
import type { UniqueIndex } from '../indexes/unique-index.js';
import type { Field } from '../schema/field.js';
import type { Scalar } from '../schema/values.js';
import { type Bits, keepWhere, type Slots } from '../sets/bits.js';
import { CodedColumn, type ScalarColumn } from '../storage/columns.js';
import { ScalarMatcher } from './scalar-matcher.js';
import { scanCodes, scanInterval, scanValues } from './scan.js';

/** Rows whose cell is one of a set, in a column that has one cell per row. */
export class ChoiceMatcher extends ScalarMatcher {
  private readonly column: ScalarColumn;
  private readonly chosen: ReadonlySet<Scalar | null>;
  private readonly unique: UniqueIndex | undefined;

  constructor(catalog: Catalog, field: Field, chosen: ReadonlySet<Scalar | null>) {
    super(catalog, field);
    this.column = catalog.store.column<ScalarColumn>(field);
    this.chosen = chosen;
    this.unique = catalog.unique.get(field);
  }

  test(slot: number): boolean {
    return this.chosen.has(this.column.cell(slot));
  }

  protected locate(index: SortedIndex): Spans {
    const spans = [];
    for (const number of new Float64Array(this.numbers()).sort()) {
      if (Number.isNaN(number)) spans.push(index.present, index.covered);
      else spans.push(index.startOf(number), index.endOf(number));
    }
    return spans;
  }

  override candidates(most: number): Slots | undefined {
    const { unique, chosen } = this;
    if (chosen.size > most) return undefined;
    if (!unique || chosen.has(null)) return super.candidates(most);
    const slots = [];
    for (const cell of chosen) {
      const slot = unique.find(cell!);
      if (slot >= 0) slots.push(slot);
    }
    return new Int32Array(slots).sort();
  }

  protected scan(bits: Bits, from: number, to: number): void {
    const { column } = this;
    const { data, width, isWhole } = column.vector;
    // Looking up each chosen value must not cost more than testing the slots.
    const numbers = this.chosen.size < (to - from) * 8 ? this.numbers() : undefined;
    if (numbers?.length === 0) bits.fill(0, from, to);
    else if (numbers?.length === 1 && (isWhole || !Number.isNaN(numbers[0]))) {
      if (!Number.isNaN(numbers[0])) scanValues(column.vector, numbers[0], numbers[0], bits, from, to);
      else scanInterval(data, width.missing, width.missing, bits, from, to);
    } else if (numbers && column instanceof CodedColumn && column.dictionary.size < (to - from) * 256) {
      const wanted = new Uint8Array(column.dictionary.size);
      for (const code of numbers) wanted[code] = 1;
      scanCodes(data, wanted, bits, from, to);
    } else keepWhere(bits, from, to, (slot) => this.test(slot));
  }

  /** The chosen cells as the column's vector has them. Codes are looked up anew, as writes add to them. */
  private numbers(): number[] {
    const { column } = this;
    const numbers: number[] = [];
    for (const cell of this.chosen) {
      if (column instanceof CodedColumn) {
        const code = column.dictionary.find(cell);
        if (code >= 0) numbers.push(code);
      } else if (cell === null || typeof cell === 'number') numbers.push(cell ?? NaN);
    }
    return numbers;
  }
}

import type { Catalog } from '../indexes/catalog.js';
import type { SortedIndex } from '../indexes/sorted-index.js';
import { type Spans, symmetricDifference } from '../indexes/spans.js';
import { compile } from '../match/compile.js';
import type { Engine, Matcher } from '../match/matcher.js';
import { dropOff } from '../query/plan.js';
import { columnsOf, type Term } from '../query/term.js';
import type { Feed } from '../reactive/feed.js';
import type { Node } from './node.js';
import { PredicateNode } from './predicate-node.js';

interface Placement {
  readonly index: SortedIndex;
  readonly spans: Spans;
}

/** One range, category, search, condition or custom match. When its input moves, it flips only the rows between. */
export class LeafNode extends PredicateNode {
  readonly kind: string;
  override readonly columns: readonly string[];
  private readonly input: Feed<Term>;
  private readonly isControl: boolean;
  private compiled:
    | { term: Term; catalog: Catalog; version: number; matcher: Matcher | undefined }
    | undefined = undefined;
  /** What `set` holds the matches of. It is kept while the node is off. */
  private applied: Matcher | undefined = undefined;
  private placed: (Placement & { matcher: Matcher }) | undefined = undefined;

  constructor(engine: Engine, rows: Node, term: Term) {
    super(engine, [rows]);
    this.kind =
      term.op === 'input'
        ? term.kind
        : term.op === 'in'
          ? 'category'
          : term.op === 'search'
            ? 'match'
            : term.op;
    this.columns = columnsOf(term);
    this.input = this.feed(term.op === 'input' ? term.param : { value: term });
    this.isControl = term.op === 'input' && !term.reader;
  }

  /** The predicate that the input now stands for, whether or not the node has run; `undefined` if it is off. */
  get matcher(): Matcher | undefined {
    const { catalog } = this.engine;
    const { version } = catalog.store;
    const term = this.input.value;
    const last = this.compiled;
    // A custom structure answers for the rows that it held when it was asked.
    if (
      last?.term === term &&
      last.catalog === catalog &&
      (term.op !== 'search' || last.version === version)
    ) {
      return last.matcher;
    }
    const on = dropOff(term);
    const matcher = on && compile(catalog, on);
    this.compiled = { term, catalog, version, matcher };
    return matcher;
  }

  /** Where the input's rows lie in its column's sorted index, if they are spans of it. Off, it spans all of `last`. */
  placement(last: SortedIndex | undefined): Placement | undefined {
    const { matcher } = this;
    if (!matcher) return last && { index: last, spans: [0, last.covered] };
    if (this.placed?.matcher !== matcher && matcher.spanned) {
      const index = matcher.spanned.sorted.forControl();
      this.placed = { matcher, index, spans: matcher.spanned.spans(index) };
    }
    return matcher.spanned && this.placed;
  }

  protected refresh(catalog: Catalog, isFresh: boolean): void {
    if (isFresh) this.applied = this.placed = undefined;
    if (!this.catalog && this.isControl) for (const name of this.columns) this.indexForControl(catalog, name);
    const { matcher, applied } = this;
    if (matcher) {
      if (matcher !== applied) this.move(catalog, applied, matcher);
      else if (this.tested < catalog.store.length) this.retest(catalog, matcher, this.tested);
      this.applied = matcher;
    }
    this.switchOff(!matcher);
  }

  private move(catalog: Catalog, from: Matcher | undefined, to: Matcher): void {
    // A custom index may turn to another column from one input to the next.
    const index = from?.spanned?.field === to.spanned?.field && to.spanned?.sorted.forControl();
    if (!index || this.tested < index.covered) return this.retest(catalog, to, 0);
    const spans = to.spanned!.spans(index);
    this.toggleSpans(catalog, to, index, symmetricDifference(from!.spanned!.spans(index), spans), spans);
  }

  /** Indexing on subscription keeps the first touch of a control from stalling. */
  private indexForControl(catalog: Catalog, column: string): void {
    const field = catalog.store.fields.get(column);
    if (this.kind === 'text') catalog.labels(field).postings.forControl();
    else if (field.isNumeric || field.family === 'category') catalog.sorted(field).forControl().cuts();
  }
}

import type { Catalog } from '../indexes/catalog.js';
import type { Engine } from '../match/matcher.js';
import { grown, sortFirst } from '../sets/arrays.js';
import { type Bits, copyWords } from '../sets/bits.js';
import { intersectAll, keepAmong } from '../sets/kernels.js';
import { borrow, giveBack } from '../sets/pool.js';
import type { TrackedSet } from '../sets/tracked-set.js';
import type { Store } from '../storage/store.js';
import { Cursor, Node } from './node.js';

const KINDS = { and: 'intersection', or: 'union', not: 'not' } as const;
type Operator = keyof typeof KINDS;

/** The words that any of several operands changed. */
let dirty: Int32Array = new Int32Array(0);

/**
 * An intersection, union or complement within the live rows. It recomputes only the words that an operand changed.
 * Operands that are off drop out; with none left it is off itself, and holds all live rows.
 */
export class OperatorNode extends Node {
  readonly kind: string;
  readonly operands: readonly Node[];
  protected readonly rows: Node;
  private readonly operator: Operator;
  private readonly cursors: readonly Cursor[];

  constructor(engine: Engine, rows: Node, operator: Operator, operands: readonly Node[]) {
    super(engine, [...new Set([rows, ...operands])]);
    this.kind = KINDS[operator];
    this.operator = operator;
    this.operands = operands;
    this.rows = rows;
    this.cursors = this.children.map((child) => new Cursor(child));
  }

  protected refresh({ store }: Catalog, isFresh: boolean): void {
    // All are pulled first: if one throws, no cursor has moved.
    for (const child of this.children) child.pull();
    let isWhole = isFresh;
    let words = dirty;
    let changedWords = 0;
    for (const cursor of this.cursors) {
      const change = cursor.advance();
      const { set, isOff } = cursor.node;
      if (change === 'whole') isWhole = true;
      else if (change === 'delta' && !isOff) {
        if (changedWords === 0) words = set.words;
        else if (changedWords + set.changes <= store.wordCount >> 2) words = joined(words, changedWords, set);
        changedWords += set.changes;
      }
    }
    // Rows that were written and taken back leave no delta, but readers may still look at their words.
    this.set.bits = grown(this.set.bits, store.wordCount);
    if (!isWhole && changedWords === 0) return;

    const { operands } = this;
    const on = operands.every(isOn) ? operands : operands.filter(isOn);
    const isOff = on.length === 0 && operands.length > 0;
    const operator = isOff ? 'and' : this.operator;

    const set = this.begin();
    if (isWhole || changedWords > store.wordCount >> 2) combineAll(operator, store, on, set);
    else combineWords(operator, store.live, on, set, words, changedWords);
    this.end();
    this.switchOff(isOff);
  }
}

function isOn(node: Node): boolean {
  return !node.isOff;
}

function combineAll(operator: Operator, store: Store, nodes: readonly Node[], set: TrackedSet): void {
  const operands = nodes.map((node) => node.set.bits);
  const words = set.wordCount;
  const result = borrow(words);
  if (operator === 'and') intersectAll(result, store.withLive(operands), words);
  else {
    copyWords(result, store.live, 0, words);
    for (const operand of operands) keepAmong(result, operand, -1, 0, words);
    // A union is the live rows that are not outside every operand.
    if (operator === 'or') for (let word = 0; word < words; word++) result[word] ^= store.live[word];
  }
  set.assignWords(result, 0, words);
  giveBack(result);
}

/** The first `count` of `words` and those that a set changed. */
function joined(words: Int32Array, count: number, set: TrackedSet): Int32Array {
  dirty = grown(dirty, count + set.changes);
  if (words !== dirty) copyWords(dirty, words, 0, count);
  for (let i = 0; i < set.changes; i++) dirty[count + i] = set.words[i];
  return dirty;
}

function combineWords(
  operator: Operator,
  live: Bits,
  operands: readonly Node[],
  set: TrackedSet,
  words: Int32Array,
  count: number,
): void {
  if (words === dirty) sortFirst(words, count);
  const invert = operator === 'and' ? 0 : -1;
  const outside = operator === 'or' ? -1 : 0;
  set.reserve(count);
  // A word that is listed twice differs only the first time.
  for (let i = 0; i < count; i++) {
    const word = words[i];
    let value = -1;
    for (let k = 0; k < operands.length; k++) value &= operands[k].set.bits[word] ^ invert;
    set.assign(word, (value ^ outside) & live[word]);
  }
}

import { grown } from '../sets/arrays.js';

/** Beyond this a sum of doubles could overflow. */
const HUGE = 2 ** 960;

/** What two doubles cannot hold: a whole number of the smallest double, and counts of infinities. */
interface Spill {
  units: bigint;
  positiveInfinities: number;
  negativeInfinities: number;
}

const view = new DataView(new ArrayBuffer(8));

function toUnits(value: number): bigint {
  view.setFloat64(0, Math.abs(value));
  const bits = view.getBigUint64(0);
  const exponent = bits >> 52n;
  const units = exponent === 0n ? bits : (BigInt.asUintN(52, bits) | (1n << 52n)) << (exponent - 1n);
  return value < 0 ? -units : units;
}

/** The double nearest to a whole number of the smallest double. */
export function fromUnits(units: bigint): number {
  if (units < 0n) return -fromUnits(-units);
  // Keep more bits than a double has, and one that says whether any were dropped, so that it rounds once.
  const dropped = Math.max(0, units.toString(16).length * 4 - 64);
  const kept = units >> BigInt(dropped);
  const sticky = kept << BigInt(dropped) === units ? 0n : 1n;
  return Number(kept | sticky) * 2 ** (dropped - 1074);
}

/**
 * A sum per group with no rounding error, so that no history of adding and taking away can make it drift.
 * Two doubles hold it, by Knuth's error-free addition; the rare rest goes to a big integer.
 */
export class ExactSums {
  private highs: Float64Array = new Float64Array(0);
  private lows: Float64Array = new Float64Array(0);
  private readonly spills = new Map<number, Spill>();

  reserve(groups: number): void {
    this.highs = grown(this.highs, groups);
    this.lows = grown(this.lows, groups);
  }

  clear(): void {
    this.highs.fill(0);
    this.lows.fill(0);
    this.spills.clear();
  }

  /** Adds a value (`sign` 1), or takes back one that was added (-1). */
  add(group: number, value: number, sign: number): void {
    if (!(Math.abs(value) < HUGE)) return this.spill(group, value, sign);
    const term = value * sign;
    const high = this.highs[group];
    const sum = high + term;
    const error = high - (sum - (sum - high)) + (term - (sum - high));
    this.highs[group] = sum;
    if (error === 0) return;
    const low = this.lows[group];
    const lowSum = low + error;
    const lowError = low - (lowSum - (lowSum - low)) + (error - (lowSum - low));
    this.lows[group] = lowSum;
    if (lowError !== 0) this.spill(group, lowError, 1);
  }

  /** The double nearest to the true sum. */
  sum(group: number): number {
    const spill = this.spills.get(group);
    if (!spill) return this.highs[group] + this.lows[group] + 0;
    if (spill.positiveInfinities > 0) return spill.negativeInfinities > 0 ? NaN : Infinity;
    if (spill.negativeInfinities > 0) return -Infinity;
    return fromUnits(spill.units + toUnits(this.highs[group]) + toUnits(this.lows[group]));
  }

  /** Finite values have a finite mean, even if their sum overflows. */
  mean(group: number, count: number): number {
    const sum = this.sum(group);
    const spill = Number.isFinite(sum) ? undefined : this.spills.get(group);
    if (!spill || spill.positiveInfinities + spill.negativeInfinities > 0) return sum / count;
    return fromUnits((spill.units + toUnits(this.highs[group])) / BigInt(count));
  }

  private spill(group: number, value: number, sign: number): void {
    const spill = this.spills.get(group) ?? { units: 0n, positiveInfinities: 0, negativeInfinities: 0 };
    this.spills.set(group, spill);
    if (value === Infinity) spill.positiveInfinities += sign;
    else if (value === -Infinity) spill.negativeInfinities += sign;
    else spill.units += toUnits(value * sign);
  }
}

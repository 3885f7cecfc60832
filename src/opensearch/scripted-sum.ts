import { fromUnits } from '../summaries/exact-sum.js';

/**
 * The built-in sum rounds as it goes. This one adds whole numbers of the smallest double, and gives their digits.
 * A shard keeps a long for each 32 bits of them, which its fewer than 2^31 rows cannot overflow. The last counts them.
 */
const SCRIPTS = {
  init_script: 'state.parts = new long[67]',
  map_script: `ScriptDocValues.Doubles values = doc[params.path];
    if (values.size() == 0) return;
    double value = values.getValue();
    long[] parts = state.parts;
    parts[66]++;
    long bits = Double.doubleToLongBits(Math.abs(value));
    int shift = (int) Math.max((bits >> 52) - 1, 0);
    long digits = bits - ((long) shift << 52);
    long high = digits >> (32 - (shift & 31));
    long sign = value < 0 ? -1 : 1;
    parts[shift >> 5] += sign * ((digits << (shift & 31)) & 0xffffffffL);
    parts[(shift >> 5) + 1] += sign * (high & 0xffffffffL);
    parts[(shift >> 5) + 2] += sign * (high >> 32);`,
  combine_script: `BigInteger units = BigInteger.ZERO;
    long[] parts = state.parts;
    for (int i = 0; i < 66; i++) {
      if (parts[i] != 0) units = units.add(BigInteger.valueOf(parts[i]).shiftLeft(32 * i));
    }
    return [parts[66], units.toString()];`,
  reduce_script: `BigInteger units = BigInteger.ZERO;
    long count = 0;
    for (def shard : states) {
      if (shard == null) continue;
      count += shard[0];
      units = units.add(new BigInteger(shard[1]));
    }
    return [count, units.toString()];`,
};

/** The aggregation that sums a field exactly. */
export function scriptedSum(path: string): object {
  return { scripted_metric: { ...SCRIPTS, params: { path } } };
}

/** The sum or the average in that aggregation's value. */
export function scriptedFigure(op: 'sum' | 'avg', [count, digits]: [number, string]): number | null {
  if (op === 'avg' && count === 0) return null;
  const [units, divisor] = [BigInt(digits), op === 'avg' ? count : 1];
  const total = fromUnits(units);
  return Number.isFinite(total) ? total / divisor : fromUnits(units / BigInt(divisor));
}

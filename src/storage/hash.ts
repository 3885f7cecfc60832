import type { Scalar } from '../schema/values.js';

// A random seed keeps crafted values from colliding. Nothing observable depends on it.
const SEED = (Math.random() * 2 ** 32) | 0;
const double = new Float64Array(1);
const halves = new Int32Array(double.buffer);

function mix(value: number): number {
  const first = Math.imul(value ^ (value >>> 16), 0x7feb352d);
  const second = Math.imul(first ^ (first >>> 15), 0x846ca68b);
  return second ^ (second >>> 16);
}

/** The same for values that are `===`. */
export function hashOf(value: Scalar | null): number {
  if (typeof value === 'string') {
    let hash = SEED;
    for (let i = 0; i < value.length; i++) hash = Math.imul(hash ^ value.charCodeAt(i), 0x01000193);
    return mix(hash);
  }
  const number = Number(value);
  if ((number | 0) === number) return mix(number ^ SEED);
  double[0] = number;
  return mix(halves[0] ^ mix(halves[1] ^ SEED));
}

import { layouts } from './conformance/layouts.js';
import { live } from './conformance/live.js';
import { records } from './conformance/records.js';
import type { Cases } from './support.js';

/** What every back end must do. */
export const conformance: Cases = { ...records, ...layouts, ...live };

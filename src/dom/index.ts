export type { ListRenderer } from './drawn-list.js';
export { fromCheckboxes, type CheckboxGroup } from './from-checkboxes.js';
export { type Control, fromControl } from './from-control.js';
export { fromRange, type RangeEnds } from './from-range.js';
export { fromSelect, type SelectOptions } from './from-select.js';
export { fromText } from './from-text.js';
export { renderList } from './render-list.js';

export { fromArrow } from './from-arrow.js';
export { toArrow } from './to-arrow.js';

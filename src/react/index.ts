export { useInput } from './use-input.js';
export { useLive } from './use-live.js';

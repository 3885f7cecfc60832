/** `JSON.stringify` loses the infinities and minus zero, though `JSON.parse` reads them. */
export function exactJson(cell: unknown): string {
  if (cell === Infinity || cell === -Infinity) return `${Math.sign(cell)}e999`;
  if (Object.is(cell, -0)) return '-0';
  if (Array.isArray(cell)) return `[${cell.map(exactJson).join()}]`;
  if (typeof cell !== 'object' || cell === null) return JSON.stringify(cell);
  return `{${Object.entries(cell)
    .map(([name, item]) => `${exactJson(name)}:${exactJson(item)}`)
    .join()}}`;
}

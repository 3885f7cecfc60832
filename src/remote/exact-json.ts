function isLostInJson(value: unknown): boolean {
  if (typeof value === 'number') return !Number.isFinite(value) || Object.is(value, -0);
  if (typeof value !== 'object' || value === null) return false;
  return (Array.isArray(value) ? value : Object.values(value)).some(isLostInJson);
}

/** `JSON.stringify` loses the infinities and minus zero, though `JSON.parse` reads them. */
export function exactJson(cell: unknown): string {
  if (!isLostInJson(cell)) return JSON.stringify(cell);
  if (typeof cell === 'number') return cell === 0 ? '-0' : `${Math.sign(cell)}e999`;
  if (Array.isArray(cell)) return `[${cell.map(exactJson).join()}]`;
  return `{${Object.entries(cell as object)
    .map(([name, item]) => `${exactJson(name)}:${exactJson(item)}`)
    .join()}}`;
}

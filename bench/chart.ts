import { readFileSync, writeFileSync } from 'node:fs';

/* Draws docs/images/benchmarks.svg from the first table of docs/benchmarks.md. */

const docs = new URL('../docs/', import.meta.url);
const [, summary] = readFileSync(new URL('benchmarks.md', docs), 'utf8').split(/^## /m);
const bars = summary.split('\n').flatMap((line) => {
  const [, work, peer, ratio, , goal] = line.split('|').map((cell) => cell.trim().replaceAll('*', ''));
  return /^[\d.]+×$/.test(ratio) && /^[\d.]+×/.test(goal)
    ? { work, peer, ratio, goal: parseFloat(goal) }
    : [];
});

const [LEFT, DECADE, ROW] = [340, 130, 24];
const x = (ratio: number): number => Math.round(LEFT + DECADE * Math.log10(ratio));
const width = 60 + x(Math.max(...bars.map(({ ratio, goal }) => Math.max(parseFloat(ratio), goal))));
const height = 50 + ROW * bars.length;
const grid = [1, 10, 100, 1000].map(
  (ratio) =>
    `<path d="M${x(ratio)} 34V${height - 8}" stroke="#ddd"/><text x="${x(ratio)}" y="26" text-anchor="middle">${ratio}×</text>`,
);
const rows = bars.map(({ work, peer, ratio, goal }, i) => {
  const [y, measured] = [40 + ROW * i, parseFloat(ratio)];
  return [
    `<text x="${LEFT - 10}" y="${y + 13}" text-anchor="end">${work}, ${peer}</text>`,
    `<rect x="${LEFT}" y="${y}" width="${x(measured) - LEFT}" height="17" fill="${measured >= goal ? '#2f7ed8' : '#e8a33d'}"/>`,
    `<path d="M${x(goal)} ${y - 2}v21" stroke="#111" stroke-width="2"/>`,
    `<text x="${x(Math.max(measured, goal)) + 8}" y="${y + 13}">${ratio}</text>`,
  ].join('');
});
const svg = [
  `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${width} ${height}" font-family="sans-serif" font-size="13" fill="#222">`,
  '<rect width="100%" height="100%" fill="#fff"/>',
  '<text x="12" y="26">Times better than the peer. The mark is the goal.</text>',
  ...grid,
  ...rows,
  '</svg>\n',
];
writeFileSync(new URL('images/benchmarks.svg', docs), svg.join('\n'));

import { type Measurement, type Measurements, summarise } from './measure.js';

function figure(value: number): string {
  return value >= 100 ? value.toFixed(0) : value.toPrecision(3);
}

function cell(measurement: Measurement): string {
  const { mean, median, p95 } = summarise(measurement);
  const [scale, unit] = measurement.unit === 'ms' && mean < 0.1 ? [1000, 'µs'] : [1, measurement.unit];
  const shown = measurement.samples.length > 1 ? [mean, median, p95] : [mean];
  return `${shown.map((value) => figure(value * scale)).join(' / ')} ${unit}`;
}

/**
 * A Markdown table of mean / median / 95th percentile, with each peer's mean over that of the first engine.
 * It throws if two engines answered differently.
 */
export function report(title: string, results: Record<string, Measurements>): string {
  const [[ours, own], ...peers] = Object.entries(results);
  const header = ['Work', ours, ...peers.flatMap(([peer]) => [peer, 'Ratio'])];
  const rows = Object.entries(own).map(([work, measurement]) => [
    work,
    cell(measurement),
    ...peers.flatMap(([peer, { [work]: theirs }]) => {
      if (!theirs) return ['', ''];
      if (theirs.answer !== undefined && theirs.answer !== measurement.answer)
        throw new Error(`${title}, ${work}: ${peer} answers differently.`);
      return [cell(theirs), `${figure(summarise(theirs).mean / summarise(measurement).mean)}×`];
    }),
  ]);
  const lines = [header, header.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`);
  return `### ${title}\n\n${lines.join('\n')}\n`;
}

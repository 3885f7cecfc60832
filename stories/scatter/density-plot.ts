import { scaleLinear } from 'd3-scale';
import type { Diff, RowSet } from 'rx-sluice';
import type { Flight } from '../flights/schema.js';
import { h } from '../shared/element.js';

const [WIDTH, HEIGHT] = [720, 480];
const [MOST_DELAY, LEAST_DELAY] = [420, -60];
const SHADES = 256;

/** A colour for each number of points on a pixel. */
function palette(): Uint8ClampedArray {
  const shade = scaleLinear(
    [0, 1, 4, 20, 80, SHADES],
    [
      [13, 20, 37, 255],
      [56, 92, 190, 255],
      [92, 179, 255, 255],
      [69, 220, 174, 255],
      [255, 200, 90, 255],
      [255, 255, 240, 255],
    ],
  );
  return new Uint8ClampedArray(Array.from({ length: SHADES }, (_, count) => [...shade(count)]).flat());
}

/** Delay against time of day. It counts the points on each pixel, so a diff touches only the pixels of its rows. */
export function densityPlot(): { element: HTMLElement; paint: (diff: Diff<Flight>) => void } {
  const canvas = h('canvas', {
    width: WIDTH,
    height: HEIGHT,
    role: 'img',
    'aria-label': 'Delay by time of day',
  });
  const context = canvas.getContext('2d')!;
  const image = context.createImageData(WIDTH, HEIGHT);
  const [pixels, colours] = [image.data, palette()].map(({ buffer }) => new Uint32Array(buffer));
  const counts = new Int32Array(WIDTH * HEIGHT);

  function plot(rows: RowSet<Flight>, change: 1 | -1): void {
    const [minutes, delays] = [rows.column('minute'), rows.column('delay')];
    for (let i = 0; i < rows.size; i++) {
      const y = Math.min(HEIGHT - 1, Math.max(0, MOST_DELAY - delays[i]));
      const pixel = y * WIDTH + (minutes[i] >> 1);
      pixels[pixel] = colours[Math.min((counts[pixel] += change), SHADES - 1)];
    }
  }

  function paint({ reset, added, removed }: Diff<Flight>): void {
    if (reset) {
      counts.fill(0);
      pixels.fill(colours[0]);
    }
    plot(removed, -1);
    plot(added, 1);
    context.putImageData(image, 0, 0);
  }

  const ticks = (name: string, labels: (string | number)[]): HTMLElement =>
    h(
      'div',
      { class: `${name} muted`, 'aria-hidden': 'true' },
      ...labels.map((text) => h('span', {}, `${text}`)),
    );
  const element = h(
    'div',
    { class: 'scatter' },
    ticks('y', [`${MOST_DELAY}+`, 360, 300, 240, 180, 120, 60, 0, LEAST_DELAY]),
    canvas,
    ticks('x', ['00:00', '06:00', '12:00', '18:00', '24:00']),
  );
  return { element, paint };
}

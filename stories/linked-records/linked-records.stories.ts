import type { Meta, StoryObj } from '@storybook/html-vite';
import { exhaustMap, filter, interval } from 'rxjs';
import { button, card, h, stat } from '../shared/element.js';
import { formatNumber } from '../shared/format.js';
import { story } from '../shared/page.js';
import './linked-records.css';
import { GROUP, LAYOUTS, openNetwork, USERS } from './network.js';

export default { title: 'Linked records' } satisfies Meta;

const ROUND_MS = 150;
const WORDS = { embed: 'embedded', reference: 'referenced' };

export const ShiftingLoad: StoryObj = story(
  {
    title: 'Layout follows the load',
    summary:
      'Users who are mostly read are copied into their followers. Pick some to be updated often, and they become references.',
    credit: 'A made-up network in three stores in memory, one per layout, all under the same calls.',
  },
  async (page) => {
    const networks = await Promise.all(LAYOUTS.map(openNetwork));
    const [auto] = networks;
    const busy = new Set<number>();
    const tiles = Array.from({ length: USERS }, (_, id) => {
      const tile = button(`User ${id}`, () =>
        pick(busy.has(id) ? [...busy].filter((other) => other !== id) : [...busy, id]),
      );
      tile.append(h('span'));
      return tile;
    });

    function pick(ids: readonly number[]): void {
      busy.clear();
      for (const id of ids) busy.add(id);
      tiles.forEach((tile, id) => tile.setAttribute('aria-pressed', String(busy.has(id))));
    }
    let first = 0;
    function shift(): void {
      pick(Array.from({ length: GROUP }, (_, i) => (first + i) % USERS));
      first += GROUP;
    }

    const costs = LAYOUTS.map((layout) => stat(`Keys a call, ${layout}`));
    const conversions = stat('Conversions');
    async function round(): Promise<void> {
      const ids = [...busy];
      for (const network of networks) await network.run(ids);
      (await auto.layouts()).forEach((layout, id) => {
        tiles[id].dataset.layout = layout;
        tiles[id].lastChild!.textContent = WORDS[layout!];
      });
      networks.forEach((network, i) => costs[i].show(formatNumber(network.keysPerCall())));
      conversions.show(formatNumber(auto.conversions()));
    }

    shift();
    await round();
    const running = h('input', { type: 'checkbox', checked: '' });
    const rounds = interval(ROUND_MS)
      .pipe(
        filter(() => running.checked),
        exhaustMap(round),
      )
      .subscribe();
    page.onLeave(() => {
      rounds.unsubscribe();
      for (const network of networks) void network.close();
    });

    return [
      h('div', { class: 'card stats' }, ...[...costs, conversions].map(({ element }) => element)),
      h(
        'div',
        { class: 'card row' },
        h('label', {}, running, ' Running'),
        button('Shift the load', shift),
        button('Stop all updates', () => pick([])),
        h('span', { class: 'muted' }, 'Ringed users take the updates. Click a user to add or remove it.'),
      ),
      card('Users under layout auto', h('div', { class: 'users' }, ...tiles)),
    ];
  },
);

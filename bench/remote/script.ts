import { AXES, type Brush, drags, jumps, type Outline, toggles } from '../dashboard/workload.js';

/** Where the controls stand: a brush for each axis, and the chosen origins. */
export interface Controls {
  brushes: (Brush | null)[];
  origins: string[] | null;
}

/** Moves the controls, and resolves to a digest of every output once they all show it. */
export type Screen = (controls: Controls) => Promise<number> | number;

/** The dashboard's workloads as lists of positions, so that an engine that answers later can follow them. */
export function scriptsOf(outline: Outline, seed: number): Record<string, Controls[]> {
  const scripts = Object.entries({ Drag: drags, Jump: jumps, Toggle: toggles }).map(([name, work]) => {
    const script: Controls[] = [];
    let controls: Controls = { brushes: AXES.map(() => null), origins: null };
    work(
      {
        brush: (moved, range) =>
          (controls = {
            ...controls,
            brushes: AXES.map((axis, i) => (axis === moved ? range : controls.brushes[i])),
          }),
        choose: (origins) => (controls = { ...controls, origins }),
        read: () => script.push(controls),
        insert() {},
        remove() {},
      },
      outline,
      seed,
    );
    return [name, script] as const;
  });
  return Object.fromEntries(scripts);
}

/** How the mountainous presets measure against real mountains. */
import type { Backend } from '../compute/backend.ts';
import { InputError } from '../core/errors.ts';
import type { Size } from '../core/grid.ts';
import { generate } from '../generation/world/generate.ts';
import type { Figure, Result } from './copy.ts';
import { type LandformFigures, landformFigures } from './landform-figures.ts';

const PRESETS = ['mountains', 'island', 'alpine'] as const;
const SEEDS = [1, 2, 3, 4];

export const AIMS: Readonly<Record<keyof LandformFigures, Omit<Figure, 'name' | 'value'>>> = {
  slopeDeg: { label: 'median slope', unit: '°', atLeast: 20, atMost: 32 },
  cliffsPercent: { label: 'cliffs', unit: '%', atMost: 8 },
  floorsPercent: { label: 'floors', unit: '%', atLeast: 30 },
  grain: { label: 'grain', unit: '', atLeast: 0.1, atMost: 0.17 },
  variety: { label: 'variety', unit: '', atLeast: 0.33, atMost: 0.7 },
};

export async function benchLooks(backend: Backend, size: Size): Promise<Result> {
  // On a smaller grid, the presets' cells are wider than those that the figures are for.
  if (Math.min(size.width, size.height) < 1024) throw new InputError('The looks are measured at 1024² or more.');
  const figures: Figure[] = [];
  for (const preset of PRESETS) {
    const worlds: LandformFigures[] = [];
    for (const seed of SEEDS)
      worlds.push(landformFigures(await generate(backend, { preset, seed, ...size }, { sliceMs: 100 })));
    for (const [name, aim] of Object.entries(AIMS)) {
      const value = worlds.reduce((sum, own) => sum + own[name as keyof LandformFigures], 0) / SEEDS.length;
      figures.push({
        ...aim,
        name: `${preset}${name[0].toUpperCase()}${name.slice(1)}`,
        label: `${preset}: ${aim.label}`,
        value,
      });
    }
  }
  return { figures };
}

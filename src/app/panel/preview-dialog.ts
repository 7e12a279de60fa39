/** A dialog that changes the whole map: controls beside a small preview, and Apply. */

import GUI from 'lil-gui';
import { type HeightsAndSlopes, reliefOnPaint } from '../../api/editing.ts';
import type { Step, Terrain } from '../../api/index.ts';
import { paintStride } from '../../api/maps.ts';
import { titleOf } from '../../api/steps.ts';
import { shadeMap } from '../../api/view.ts';
import { type HeightStatistics, heightStatistics } from '../../core/heightmap.ts';
import type { App } from '../app.ts';
import { ask, button } from '../dialog.ts';
import { watch } from '../observable.ts';
import { make } from '../page.ts';

export interface PreviewDialog {
  readonly terrain: Terrain;
  /** The ground now, at the preview's size, and its range at full size. */
  readonly relief: HeightsAndSlopes;
  readonly heights: HeightStatistics;
  readonly gui: GUI;
  readonly closed: AbortSignal;
}

export interface Change {
  /** The ground as it would be, and how strongly to tint each place. What it depends on must be observable. */
  preview(): { readonly heightM: Float32Array; readonly tint?: Float32Array };
  step(): Step;
  /** Told once the step is on the map. */
  done?(): void;
}

const TINT = [226, 60, 150];

/** The run is held while it is open, so that the preview stays true. */
export async function openPreviewDialog(
  app: App,
  title: string,
  remark: string,
  build: (dialog: PreviewDialog) => Change,
): Promise<void> {
  await app.afterJobs();
  const { map, runner } = app;
  if (!map) return;
  const { terrain } = map;
  const { grid, parameters } = terrain;
  const resume = runner.running;
  await runner.pause();
  const { height } = await terrain.read('height');
  const [relief, heights] = [reliefOnPaint({ grid, heights: height }), heightStatistics(height)];
  const [east, south] = grid.cellSizeM.map((side) => side * paintStride(grid));
  const chosen = await ask<Change>(title, (answer, closed) => {
    const canvas = make('canvas', { width: relief.width, height: relief.height, role: 'img', ariaLabel: 'A preview' });
    const container = make('div', { className: 'panel' });
    const paint = (): void => {
      const { heightM, tint } = change.preview();
      const pixels = shadeMap(
        { ...relief, cellSizeM: [east, south] },
        { height: heightM },
        { seaLevelM: parameters.sea ? parameters.seaLevelM : undefined },
      );
      for (const [index, share] of tint?.entries() ?? []) {
        for (const [channel, value] of TINT.entries())
          pixels[4 * index + channel] += 0.65 * share * (value - pixels[4 * index + channel]);
      }
      canvas.getContext('2d')?.putImageData(new ImageData(pixels, relief.width), 0, 0);
    };
    const gui = new GUI({ container, title });
    const change: Change = build({ terrain, relief, heights, gui, closed });
    container.append(make('p', { className: 'remark' }, remark));
    watch(paint);
    return {
      body: [make('div', { className: 'workbench' }, canvas, container)],
      buttons: [
        Object.assign(
          button('Apply', () => answer(change)),
          { id: 'apply' },
        ),
      ],
    };
  });
  const apply = async ({ step: stepOf, done }: Change): Promise<void> => {
    const step = stepOf();
    await terrain.evaluator.edit((steps) => [...steps, step], { label: titleOf(step) });
    done?.();
  };
  if (chosen) await app.job(title, async () => (map === app.map ? apply(chosen) : undefined));
  if (resume && map === app.map) runner.start();
}

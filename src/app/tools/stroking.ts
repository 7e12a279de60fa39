/** One press of a brush, from the pointer's path on screen to dabs on the map. */

import type { Point } from '../../core/grid.ts';
import type { Action } from '../../engine/journal.ts';
import type { Terrain } from '../../engine/terrain.ts';
import type { Brush } from '../../landforms/brushes/stroke.ts';
import { simplifyLine } from '../../landforms/rivers/line.ts';
import type { Pixel } from '../../render/camera.ts';
import type { App } from '../app.ts';
import { nextFrame } from '../page.ts';
import { nearestCopy } from './seam.ts';
import { toolOf } from './tools.ts';

/** A click is a stroke of this length. */
const CLICK_MS = 60;
/** After a stall, the brush does not make up for more than this. */
const MAX_DAB_SECONDS = 1;
/** The path is kept to within this distance, and its pace to within this time. */
const STRAY_PIXELS = 1.5;
const PACE_MS = 100;

export interface Sample {
  readonly pixel: Pixel;
  readonly timeMs: number;
  /** Times the brush's strength. */
  readonly force: number;
}

export function sampleOf({ offsetX, offsetY, timeStamp, pointerType, pressure }: PointerEvent): Sample {
  return { pixel: [offsetX, offsetY], timeMs: timeStamp, force: pointerType === 'pen' ? 2 * pressure : 1 };
}

/** The samples that give a path its shape and its pace. */
export function thinned(samples: readonly Sample[]): Sample[] {
  const bends = new Set<unknown>(
    samples.length > 2
      ? simplifyLine(
          samples.map(({ pixel }) => pixel),
          STRAY_PIXELS,
        )
      : samples.map(({ pixel }) => pixel),
  );
  let keptMs = -Infinity;
  return samples.filter(({ pixel, timeMs }) => {
    const keep = bends.has(pixel) || timeMs - keptMs > PACE_MS;
    if (keep) keptMs = timeMs;
    return keep;
  });
}

/** Each dab lasts as long as the pointer took over it, so a slow device draws the same stroke in fewer pieces. */
export class Stroking {
  readonly done: Promise<void>;
  private readonly samples: Sample[];
  private readonly brush: Brush;
  private endedMs?: number;

  constructor(
    private readonly app: App,
    first: Sample,
    private readonly invert: boolean,
    private readonly cellAt: (pixel: Pixel) => Promise<Point | undefined>,
  ) {
    this.samples = [first];
    this.brush = { ...app.brush };
    const [action, terrain] = [{ label: toolOf(app).label }, app.map?.terrain];
    this.done = app.undo.strokes.add(() => this.follow(first, action, terrain));
  }

  add(sample: Sample): void {
    this.samples.push(sample);
  }

  end(timeMs: number): void {
    this.endedMs ??= timeMs;
  }

  private async follow(first: Sample, action: Action, terrain: Terrain | undefined): Promise<void> {
    const { app, brush, invert } = this;
    let [timeMs, force] = [first.timeMs - CLICK_MS, first.force];
    let from: Point | undefined;
    const dab = (cell: Point | undefined, untilMs: number): Promise<void> | undefined => {
      const to = cell && from && terrain ? nearestCopy(terrain, cell, from) : cell;
      const [start, seconds] = [from ?? to, Math.min((Math.max(untilMs - timeMs, 0) / 1000) * force, MAX_DAB_SECONDS)];
      [from, timeMs] = [cell, Math.max(timeMs, untilMs)];
      return start && terrain?.editor.stroke({ ...brush, from: start, to, seconds, invert }, action, true);
    };
    for (let last = false; !last; await nextFrame()) {
      last = this.endedMs !== undefined;
      const samples = thinned(this.samples.splice(0));
      // Events come up to a frame late, so a brush that seems still is only sure to have been so a while ago.
      const stillUntilMs = this.endedMs ?? performance.now() - PACE_MS / 2;
      const cells = await Promise.all(samples.map(({ pixel }) => this.cellAt(pixel)));
      if (terrain !== app.map?.terrain) return;
      const dabs = samples.map((sample, index) => {
        force = sample.force;
        return dab(cells[index], sample.timeMs);
      });
      // A brush that is held still stays on its cell, even as the ground rises to meet the pointer.
      if ((last || samples.length === 0) && stillUntilMs > timeMs) dabs.push(dab(from, stillUntilMs));
      app.hover = from;
      app.display.respond();
      await Promise.all(dabs);
    }
  }
}

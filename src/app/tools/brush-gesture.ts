/** One press of a brush, from the pointer's path on screen to dabs on the map. */

import { type Action, type Brush, simplifyLine } from '../../api/editing.ts';
import type { Terrain } from '../../api/index.ts';
import type { CellPoint } from '../../core/grid.ts';
import { nextFrame } from '../page.ts';
import type { Workspace } from '../workspace.ts';
import { nearestCopy } from './seam.ts';
import type { CellPicker, Gesture, PointerSample } from './tool.ts';

/** A click is a stroke of this length. */
const CLICK_MS = 60;
/** A move that is reported after its time has gone to a still brush lasts this long, or the stroke would have a gap. */
const LATE_MOVE_MS = 4;
/** After a stall, the brush does not make up for more than this. */
const MAX_DAB_SECONDS = 1;
/** The path is kept to within this distance, and its pace to within this time. */
const STRAY_PIXELS = 1.5;
const PACE_MS = 100;

/** The samples that give a path its shape and its pace. */
export function thinned(samples: readonly PointerSample[]): PointerSample[] {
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
export class BrushGesture implements Gesture {
  readonly movesCursor = true;
  private readonly samples: PointerSample[];
  private readonly brush: Brush;
  private endedMs?: number;

  constructor(
    private readonly workspace: Workspace,
    first: PointerSample,
    private readonly invert: boolean,
    private readonly cellAt: CellPicker,
  ) {
    this.samples = [first];
    this.brush = workspace.fullBrush;
    const [action, terrain] = [{ label: workspace.tool.label }, workspace.map?.terrain];
    workspace.brushing++;
    const drawn = workspace.strokes.add(() => this.follow(first, action, terrain));
    void workspace.track(drawn.finally(() => workspace.brushing--));
  }

  move(_: PointerSample, path: readonly PointerSample[]): void {
    this.samples.push(...path);
  }

  end(timeMs: number): void {
    this.endedMs ??= timeMs;
  }

  cancel(timeMs: number): void {
    this.end(timeMs);
  }

  private async follow(first: PointerSample, action: Action, terrain: Terrain | undefined): Promise<void> {
    const { workspace, brush, invert } = this;
    let [timeMs, force] = [first.timeMs - CLICK_MS, first.force];
    let from: CellPoint | undefined;
    const dab = (cell: CellPoint | undefined, untilMs: number): Promise<void> | undefined => {
      const to = cell && from && terrain ? nearestCopy(terrain, cell, from) : cell;
      const late = untilMs <= timeMs && `${cell}` !== `${from}`;
      const lastedMs = late ? LATE_MOVE_MS : Math.max(untilMs - timeMs, 0);
      const [start, seconds] = [from ?? to, Math.min((lastedMs / 1000) * force, MAX_DAB_SECONDS)];
      [from, timeMs] = [cell, Math.max(timeMs, untilMs)];
      return start && terrain?.editor.stroke({ ...brush, from: start, to, seconds, invert }, action, true);
    };
    for (let last = false; !last; await nextFrame()) {
      last = this.endedMs !== undefined;
      const samples = thinned(this.samples.splice(0));
      // Events come up to a frame late, so a brush that seems still is only sure to have been so a while ago.
      const stillUntilMs = this.endedMs ?? performance.now() - PACE_MS / 2;
      const cells = await Promise.all(samples.map(({ pixel }) => this.cellAt(pixel)));
      if (terrain !== workspace.map?.terrain) return;
      const dabs = samples.map((sample, index) => {
        force = sample.force;
        return dab(cells[index], sample.timeMs);
      });
      // A brush that is held still stays on its cell, even as the ground rises to meet the pointer.
      if ((last || samples.length === 0) && stillUntilMs > timeMs) dabs.push(dab(from, stillUntilMs));
      workspace.hover = from;
      workspace.display.noteInput();
      await Promise.all(dabs);
    }
    await terrain?.editor.endStroke();
  }
}

/** One press of the river tool: a click on a bay, a line drawn, or a handle dragged. */

import { between, type Course, distance, lengthOf, simplifyLine } from '../../api/editing.ts';
import type { Pixel } from '../../api/view.ts';
import type { CellPoint } from '../../core/grid.ts';
import { tell } from '../page.ts';
import type { Workspace } from '../workspace.ts';
import { handlesOf, type RiverEditor } from './river-editor.ts';
import type { CellPicker, Gesture, PointerSample } from './tool.ts';

export const GRAB_PIXELS = 11;
const CLICK_PIXELS = 5;
/** A drawn line keeps as few handles as hold it within this distance, and none closer together than the other. */
const STRAY_PIXELS = 3;
const HANDLE_GAP_PIXELS = 14;
const EDGE_HALVINGS = 6;

export class RiverGesture implements Gesture {
  private readonly trail: Pixel[];
  private readonly held?: { course: Course; index: number };

  constructor(
    private readonly workspace: Workspace,
    private readonly rivers: RiverEditor,
    pressed: Pixel,
    private readonly cellAt: CellPicker,
  ) {
    this.trail = [pressed];
    let nearest = GRAB_PIXELS;
    for (const course of this.rivers.courses) {
      for (const [index, handle] of handlesOf(workspace, course).entries()) {
        if (distance(handle, pressed) < nearest) [nearest, this.held] = [distance(handle, pressed), { course, index }];
      }
    }
    this.rivers.selected = this.held?.course;
  }

  move({ pixel }: PointerSample): void {
    const { workspace, held, trail } = this;
    trail.push(pixel);
    this.rivers.draft = held ? handlesOf(workspace, held.course).with(held.index, pixel) : [...trail];
  }

  cancel(): void {
    this.rivers.draft = undefined;
  }

  /** The last cell on the way from a pixel on the map to one that is off it. */
  private async edgeBetween(inner: Pixel, outer: Pixel): Promise<CellPoint | undefined> {
    let [on, off, last]: [Pixel, Pixel, CellPoint | undefined] = [inner, outer, undefined];
    for (let halving = 0; halving < EDGE_HALVINGS; halving++) {
      const middle = between(on, off, 0.5);
      const cell = await this.cellAt(middle);
      if (cell) [on, last] = [middle, cell];
      else off = middle;
    }
    return last;
  }

  end(): void {
    void this.workspace.track(this.carve());
  }

  private async carve(): Promise<void> {
    const { held, trail } = this;
    const last = trail[trail.length - 1];
    const clicked = lengthOf(trail) <= CLICK_PIXELS;
    const spaced = (pixel: Pixel, i: number, all: Pixel[]): boolean =>
      i === 0 || pixel === last || Math.min(distance(pixel, all[i - 1]), distance(pixel, last)) > HANDLE_GAP_PIXELS;
    const pixels = clicked || held ? [last] : simplifyLine(trail, STRAY_PIXELS).filter(spaced);
    const picked = await Promise.all(pixels.map(this.cellAt));
    const onMap = picked.map((cell, i) => {
      const inner = [i - 1, i + 1].find((other) => picked[other]);
      return cell ?? (inner === undefined ? undefined : this.edgeBetween(pixels[inner], pixels[i]));
    });
    const cells = (await Promise.all(onMap)).filter((cell) => cell !== undefined);
    if (clicked && held) return this.cancel();
    if (cells.length < Math.min(pixels.length, 2)) {
      tell('That is off the map. A river must lie on it.');
      return this.cancel();
    }
    if (!held) return this.rivers.add(cells);
    return this.rivers.move(
      held.course,
      held.course.handles.map(([x, y], index): CellPoint => (index === held.index ? cells[0] : [x, y])),
    );
  }
}

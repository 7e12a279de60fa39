/** One press of the river tool: a click on a bay, a line drawn, or a handle dragged. */
import type { Point } from '../../core/grid.ts';
import { between, distance, lengthOf, simplifyLine } from '../../landforms/rivers/line.ts';
import type { Course } from '../../landforms/rivers/waterways.ts';
import type { Pixel } from '../../render/camera.ts';
import { pixelOf } from '../../render/view.ts';
import type { App } from '../app.ts';
import { tell } from '../page.ts';

const GRAB_PIXELS = 11;
const CLICK_PIXELS = 5;
/** A drawn line keeps as few handles as hold it within this distance, and none closer together than the other. */
const STRAY_PIXELS = 3;
const HANDLE_GAP_PIXELS = 14;
const EDGE_HALVINGS = 6;

export function handlesOf(app: App, { handles }: Course): Pixel[] {
  const { sight } = app;
  return sight ? handles.map(([x, y, heightM]) => pixelOf(sight, [x, y], heightM)) : [];
}

export class RiverGesture {
  private readonly trail: Pixel[];
  private readonly held?: { course: Course; index: number };

  constructor(
    private readonly app: App,
    pressed: Pixel,
    private readonly cellAt: (pixel: Pixel) => Promise<Point | undefined>,
  ) {
    this.trail = [pressed];
    let nearest = GRAB_PIXELS;
    for (const course of app.rivers.courses) {
      for (const [index, handle] of handlesOf(app, course).entries()) {
        if (distance(handle, pressed) < nearest) [nearest, this.held] = [distance(handle, pressed), { course, index }];
      }
    }
    app.rivers.selected = this.held?.course;
    app.changed();
  }

  move(pixel: Pixel): void {
    const { app, held, trail } = this;
    trail.push(pixel);
    app.rivers.draft = held ? handlesOf(app, held.course).with(held.index, pixel) : trail;
    app.markers.draw();
  }

  cancel(): void {
    this.app.rivers.draft = undefined;
    this.app.markers.draw();
  }

  /** The last cell on the way from a pixel on the map to one that is off it. */
  private async edgeBetween(inner: Pixel, outer: Pixel): Promise<Point | undefined> {
    let [on, off, last]: [Pixel, Pixel, Point | undefined] = [inner, outer, undefined];
    for (let halving = 0; halving < EDGE_HALVINGS; halving++) {
      const middle = between(on, off, 0.5);
      const cell = await this.cellAt(middle);
      if (cell) [on, last] = [middle, cell];
      else off = middle;
    }
    return last;
  }

  async end(): Promise<void> {
    const { app, held, trail } = this;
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
    if (!held) return app.rivers.add(cells);
    return app.rivers.move(
      held.course,
      held.course.handles.map(([x, y], index): Point => (index === held.index ? cells[0] : [x, y])),
    );
  }
}

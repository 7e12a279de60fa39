import { type Course, distance } from '../../api/editing.ts';
import type { CellPoint } from '../../core/grid.ts';
import type { Markers } from '../hud/markers.ts';
import { announce } from '../page.ts';
import type { Workspace } from '../workspace.ts';
import type { RiverEditor } from './river-editor.ts';
import { GRAB_PIXELS, RiverGesture } from './river-gesture.ts';
import type { CellPicker, Gesture, PointerSample, Tool } from './tool.ts';

/** Draws rivers and moves their handles, by a drag or point by point with the keyboard. */
export class RiverTool implements Tool {
  readonly label = 'River';
  readonly help = 'Click a bay to grow a river, draw one, or drag a handle.';
  readonly marksRivers = true;
  /** The keyboard's points so far, and the handle that its cursor carries. */
  private points: CellPoint[] = [];
  private held?: { course: Course; index: number };

  constructor(
    private readonly workspace: Workspace,
    private readonly rivers: RiverEditor,
    private readonly markers: Markers,
  ) {}

  activate(): void {
    this.workspace.settings.rivers = true;
  }

  cancel(): void {
    this.points = [];
    this.held = undefined;
    this.markers.path = [];
    this.rivers.draft = undefined;
  }

  drag({ pixel }: PointerSample, _: boolean, cellAt: CellPicker): Gesture {
    return new RiverGesture(this.workspace, this.rivers, pixel, cellAt);
  }

  moveCursor(cell: CellPoint): void {
    this.markers.path = this.points.length > 0 ? [...this.points, cell] : [];
  }

  async enter(cell: CellPoint): Promise<void> {
    const { workspace, rivers, points, held } = this;
    const { camera } = workspace;
    if (held || `${points.at(-1)}` === `${cell}`) {
      this.cancel();
      if (!held) return rivers.add(points);
      return rivers.move(
        held.course,
        held.course.handles.map(([x, y], index): CellPoint => (index === held.index ? cell : [x, y])),
      );
    }
    const near = ([x, y]: readonly number[]): boolean =>
      distance([x, y], cell) < Math.max(GRAB_PIXELS / camera.pixelsPerUnit, 1);
    const course = points.length === 0 ? rivers.courses.find(({ handles }) => handles.some(near)) : undefined;
    this.held = course && { course, index: course.handles.findIndex(near) };
    rivers.selected = course;
    points.push(cell);
    announce(
      course
        ? 'You hold a handle. Enter puts it down, and Delete removes its river.'
        : `Point ${points.length}. Enter again here ends the river.`,
    );
    this.moveCursor(cell);
  }
}

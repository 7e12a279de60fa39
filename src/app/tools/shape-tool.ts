import { distance, distanceToLine, lengthOf, simplifyLine } from '../../api/editing.ts';
import { isOutline, placeOf, type ShapeKind, type ShapeStep, STEP_KINDS } from '../../api/steps.ts';
import type { Pixel } from '../../api/view.ts';
import type { CellPoint } from '../../core/grid.ts';
import { CoalescedTask } from '../coalesced-task.ts';
import { announce, tell } from '../page.ts';
import { dragged, type Handle, placesOf } from '../steps/handles.ts';
import type { StepEditor } from '../steps/step-editor.ts';
import type { StepMarks } from '../steps/step-marks.ts';
import type { Workspace } from '../workspace.ts';
import { nearestCopy } from './seam.ts';
import type { CellPicker, Gesture, PointerSample, Tool } from './tool.ts';

const GRAB_PIXELS = 11;
const CLICK_PIXELS = 5;
/** A line that is drawn freehand keeps as few handles as hold it within this distance. */
const STRAY_PIXELS = 6;

const HELP: Readonly<Record<ShapeKind, string>> = {
  ridge: 'Drag along its crest, or click its points and the last one twice.',
  valley: 'Drag along its floor, or click its points and the last one twice.',
  road: 'Drag along it, or click its points and the last one twice.',
  lake: 'Drag around its shore, or click its corners and the last one twice.',
  plateau: 'Drag around its top, or click its corners and the last one twice.',
};

/** Draws one kind of shape, and moves the handles of the chosen step. With no kind, it only chooses and moves. */
export class ShapeTool implements Tool {
  readonly label: string;
  readonly help: string;
  readonly marksSteps = true;
  /** The points that have been clicked or entered so far, and the handle that the keyboard's cursor carries. */
  private points: CellPoint[] = [];
  private carried?: Handle;

  constructor(
    private readonly workspace: Workspace,
    private readonly editor: StepEditor,
    private readonly marks: StepMarks,
    private readonly kind?: ShapeKind,
  ) {
    this.label = kind ? STEP_KINDS[kind].label : 'Edit';
    this.help = kind
      ? HELP[kind]
      : 'Click a shape’s line to choose it. Drag a handle to move a point, or the diamond to move it all.';
  }

  cancel(): void {
    Object.assign(this, { points: [], carried: undefined });
    Object.assign(this.marks, { draft: [], held: undefined });
  }

  remove(): unknown {
    return this.editor.remove();
  }

  drag({ pixel }: PointerSample, _: boolean, cellAt: CellPicker): Gesture | undefined {
    const handle = this.points.length === 0 ? this.handleAt(pixel) : undefined;
    if (handle) return this.dragHandle(handle, pixel, cellAt);
    return this.kind && this.drawLine(pixel, cellAt);
  }

  click(cell: CellPoint): void {
    const pixel = this.pixelOn(cell);
    const near = this.marks.lines.findLast(({ pixels }) => distanceToLine(pixel, pixels) < GRAB_PIXELS);
    if (near) this.editor.select(near.index);
  }

  async enter(cell: CellPoint): Promise<void> {
    const { carried, marks, workspace } = this;
    if (carried) return this.putDown(carried, cell);
    const reach = Math.max(GRAB_PIXELS / workspace.camera.pixelsPerUnit, 1);
    const handle = this.points.length === 0 ? marks.handles.find((own) => distance(own.cell, cell) < reach) : undefined;
    if (!handle) return this.kind ? this.addPoint(cell, `${cell}` === `${this.points.at(-1)}`) : this.click(cell);
    this.pickUp(handle);
    this.carried = { ...handle, cell };
    announce('You hold a handle. The arrows move it, and Enter puts it down.');
  }

  moveCursor(cell: CellPoint): void {
    if (this.carried) this.show(this.carried, cell);
    else if (this.points.length > 0) this.marks.draft = [...this.points, cell].map((own) => this.pixelOn(own));
  }

  /** Brings the keyboard's cursor to the chosen step's handles in turn. */
  nextStop(cell: CellPoint): CellPoint | undefined {
    const stops = this.marks.handles.filter(({ kind }) => kind !== 'between').map((handle) => handle.cell);
    return this.carried ? undefined : stops[(stops.findIndex((own) => distance(own, cell) < 1) + 1) % stops.length];
  }

  private pixelOn(cell: CellPoint): Pixel {
    const grid = this.workspace.map?.terrain.grid;
    return this.marks.pixelOf({ cell, heightM: grid ? this.editor.groundAt(placeOf(grid, cell)) : 0 });
  }

  private handleAt(pixel: Pixel): Handle | undefined {
    const near = this.marks.handles.filter((handle) => distance(handle.pixel, pixel) < GRAB_PIXELS);
    return near.sort((a, b) => distance(a.pixel, pixel) - distance(b.pixel, pixel))[0];
  }

  private pickUp({ kind, index }: Handle): void {
    if (kind === 'point') this.editor.point = index;
  }

  private show(handle: Handle, cell: CellPoint): void {
    const [{ selected }, { map }] = [this.editor, this.workspace];
    if (selected && map)
      this.marks.held = dragged(selected, map.terrain.grid, handle, nearestCopy(map.terrain, cell, handle.cell));
  }

  private async putDown(handle: Handle, cell: CellPoint | undefined): Promise<void> {
    if (cell) this.show(handle, cell);
    const { held } = this.marks;
    this.cancel();
    if (!held) return;
    if (handle.kind === 'between') this.editor.point = handle.index;
    await this.editor.change('The place', () => held, false);
  }

  /** A point goes to the ground under the pointer, and a whole step moves as far over the ground as that does. */
  private dragHandle(grabbed: Handle, pressed: Pixel, cellAt: CellPicker): Gesture {
    let [pixel, open] = [pressed, true];
    const handle = cellAt(pressed).then(
      (cell): Handle => ({ ...grabbed, cell: grabbed.kind === 'whole' ? (cell ?? grabbed.cell) : grabbed.cell }),
    );
    const following = new CoalescedTask(async () => {
      const [own, cell] = await Promise.all([handle, cellAt(pixel)]);
      if (open && cell) this.show(own, cell);
    });
    const finish = async (): Promise<void> => {
      open = false;
      if (distance(pixel, pressed) <= CLICK_PIXELS) return this.cancel();
      await this.putDown(await handle, await cellAt(pixel));
    };
    this.pickUp(grabbed);
    return {
      move: (sample) => {
        pixel = sample.pixel;
        following.request();
      },
      end: () => void this.workspace.track(finish()),
      cancel: () => {
        open = false;
        this.cancel();
      },
    };
  }

  private drawLine(pressed: Pixel, cellAt: CellPicker): Gesture {
    const trail = [pressed];
    const finish = async (): Promise<void> => {
      const clicked = lengthOf(trail) <= CLICK_PIXELS;
      const ends = [this.points[0], this.points.at(-1)].filter((cell) => cell !== undefined);
      if (
        clicked &&
        ends.some((cell, end) => (end || this.points.length > 2) && distance(this.pixelOn(cell), pressed) < GRAB_PIXELS)
      )
        return this.finish();
      const picked = await Promise.all((clicked ? [pressed] : simplifyLine(trail, STRAY_PIXELS)).map(cellAt));
      for (const cell of picked) if (cell) await this.addPoint(cell, false);
      if (!clicked) await this.finish();
    };
    return {
      move: ({ pixel }) => {
        trail.push(pixel);
        this.marks.draft = [...this.points.map((cell) => this.pixelOn(cell)), ...trail];
      },
      // One at a time, since a double click's second may come before its first has found its cell.
      end: () => void this.workspace.track(this.workspace.strokes.add(finish)),
      cancel: () => this.cancel(),
    };
  }

  private async addPoint(cell: CellPoint, last: boolean): Promise<void> {
    const [{ map }, before] = [this.workspace, this.points.at(-1)];
    if (last || !map) return this.finish();
    if (!before || distance(before, cell) >= 1)
      this.points.push(before ? nearestCopy(map.terrain, cell, before) : cell);
    this.marks.draft = this.points.map((own) => this.pixelOn(own));
    announce(`Point ${this.points.length}. Once more here ends the ${this.kind}.`);
  }

  private async finish(): Promise<void> {
    const [{ kind, points }, { map }] = [this, this.workspace];
    this.cancel();
    if (!kind || !map) return;
    const closed = isOutline(kind);
    const meets =
      closed &&
      points.length > 3 &&
      distance(this.pixelOn(points[0]), this.pixelOn(points[points.length - 1])) < 2 * GRAB_PIXELS;
    const places = placesOf(map.terrain.grid, meets ? points.slice(0, -1) : points);
    if (places.length < (closed ? 3 : 2))
      return tell(`A ${kind} needs ${closed ? 'three' : 'two'} points on the map. ${this.help}`);
    await this.editor.addShape({ type: kind, [closed ? 'outline' : 'path']: places } as unknown as ShapeStep);
  }
}

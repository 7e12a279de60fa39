import { distance } from '../../api/editing.ts';
import { placeOf } from '../../api/steps.ts';
import type { CellPoint, Rect } from '../../core/grid.ts';
import { CoalescedTask } from '../coalesced-task.ts';
import { announce, tell } from '../page.ts';
import type { StepEditor } from '../steps/step-editor.ts';
import type { StepMarks } from '../steps/step-marks.ts';
import type { Workspace } from '../workspace.ts';
import { nearestCopy } from './seam.ts';
import { outlineOf } from './storm-window.ts';
import type { CellPicker, Gesture, PointerSample, Tool } from './tool.ts';

const CLICK_PIXELS = 5;

/** Marks a box on the map, between two corners. */
export class RegionTool implements Tool {
  readonly label = 'Region';
  readonly help = 'Drag a box, or click two of its corners, to open that part as a map of its own.';
  readonly marksSteps = true;
  /** Given the box, in cells from the map's corner. It stays marked until this has ended. */
  onBox?: (cells: Rect) => Promise<void>;
  private first?: CellPoint;

  constructor(
    private readonly workspace: Workspace,
    private readonly editor: StepEditor,
    private readonly marks: StepMarks,
  ) {}

  activate(): void {
    this.editor.select(undefined);
  }

  cancel(): void {
    this.first = undefined;
    this.marks.draft = [];
  }

  drag({ pixel: pressed }: PointerSample, _: boolean, cellAt: CellPicker): Gesture {
    let [pixel, open] = [pressed, true];
    const start = cellAt(pressed);
    // Off the map, the corner stays where it last was on it.
    let last: CellPoint | undefined;
    const follow = async (): Promise<void> => {
      const [from, to] = await Promise.all([start, cellAt(pixel)]);
      last = to ?? last;
      if (open && from && last && distance(pixel, pressed) > CLICK_PIXELS) this.show(from, last);
    };
    const following = new CoalescedTask(follow);
    const finish = async (): Promise<void> => {
      await follow();
      open = false;
      const from = await start;
      if (!from || !last) return tell('Begin the box on the map.');
      if (distance(pixel, pressed) > CLICK_PIXELS) this.first = from;
      await this.click(last);
    };
    return {
      move: (sample) => {
        pixel = sample.pixel;
        following.request();
      },
      end: () => void finish(),
      cancel: () => {
        open = false;
        this.cancel();
      },
    };
  }

  async click(cell: CellPoint): Promise<void> {
    const { first } = this;
    this.first = first ? undefined : cell;
    const box = this.show(first ?? cell, cell);
    if (!first) return announce('One corner is set. Now choose the opposite one.');
    if (box) await this.onBox?.(box).finally(() => this.cancel());
  }

  moveCursor(cell: CellPoint): void {
    if (this.first) this.show(this.first, cell);
  }

  /** The box is of whole cells, so that regions can share a lattice. */
  private show(from: CellPoint, to: CellPoint): Rect | undefined {
    const { map } = this.workspace;
    if (!map) return undefined;
    const { grid, parameters } = map.terrain;
    const corners = [from, nearestCopy(map.terrain, to, from)].map((cell) => cell.map(Math.round));
    const [[x, width], [y, height]] = [grid.width, grid.height].map((side, axis) => {
      const free = axis === 0 && parameters.edges === 'wrapped';
      const [a, b] = corners.map((cell) => (free ? cell[axis] : Math.min(Math.max(cell[axis], 0), side - 1)));
      return [Math.min(a, b), Math.abs(a - b) + 1];
    });
    const box = { x, y, width, height };
    this.marks.draft = outlineOf(box).map((cell) =>
      this.marks.pixelOf({ cell, heightM: this.editor.groundAt(placeOf(grid, cell)) }),
    );
    return box;
  }
}

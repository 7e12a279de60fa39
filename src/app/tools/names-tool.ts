/** Adds, chooses and moves the map's names. */
import type { Action } from '../../api/editing.ts';
import type { Names } from '../../api/index.ts';
import { findPlaces, type NamedPlace, namedAt } from '../../api/maps.ts';
import { type Pixel, pixelOf } from '../../api/view.ts';
import { cellOf, isOnMap, placeOf } from '../../core/coordinates.ts';
import type { CellPoint } from '../../core/grid.ts';
import { CoalescedTask } from '../coalesced-task.ts';
import { Observable } from '../observable.ts';
import { announce, report, shape } from '../page.ts';
import type { Workspace } from '../workspace.ts';
import type { CellPicker, Gesture, PointerSample, Tool } from './tool.ts';

const GRAB_PIXELS = 14;
/** About how wide a letter is on screen, and how tall. */
const [LETTER_PIXELS, LINE_PIXELS] = [8, 18];

export class NamesTool extends Observable implements Tool {
  readonly label = 'Place names';
  readonly help = 'Click to add a town, or on a name’s dot to choose it. Drag a dot to move it.';
  /** Its place in the list. */
  chosen?: number;
  /** Whether the keyboard has taken the chosen one up. */
  private carrying = false;

  constructor(
    private readonly workspace: Workspace,
    private readonly heightAt: (cell: CellPoint) => number,
  ) {
    super();
  }

  get places(): readonly NamedPlace[] {
    return this.workspace.map?.terrain.names.places ?? [];
  }

  activate(): void {
    this.workspace.settings.names = true;
    void this.complete();
  }

  /** Makes the names up, unless the map has its own. */
  async complete(): Promise<void> {
    if (!this.workspace.map?.terrain.names.places) await this.makeUp();
  }

  makeUp(seed?: number): Promise<void> {
    const { workspace } = this;
    return workspace.job('Naming the map', async ({ signal }) => {
      const terrain = workspace.map?.terrain;
      if (!terrain) return;
      const { sea, seaLevelM } = terrain.parameters;
      const riverMap = await terrain.products.riverMap({}, { signal, trace: workspace.drainageUpdater.tracer(signal) });
      const map = { grid: terrain.grid, heights: (await terrain.read('height')).height };
      const own = seed ?? terrain.names.seed;
      this.chosen = undefined;
      const places = findPlaces(map, riverMap, sea ? seaLevelM : undefined, own);
      await this.set(() => ({ seed: own, places }), { label: 'Make up names' });
    });
  }

  /** An edit may wait for a step to end, so it is made to the names as they are then. */
  async set(edit: (places: readonly NamedPlace[]) => Names, action: Action): Promise<void> {
    await this.workspace.map?.terrain
      .setCartography(action, ({ names }) => ({ names: { ...names, ...edit(names.places ?? []) } }))
      .catch(report);
  }

  change(changes: Partial<NamedPlace>, action: Action): Promise<void> {
    const { chosen } = this;
    return this.set(
      (places) => ({ places: places.map((own, index) => (index === chosen ? { ...own, ...changes } : own)) }),
      action,
    );
  }

  async remove(): Promise<void> {
    const { chosen } = this;
    this.chosen = undefined;
    if (chosen !== undefined)
      await this.set((places) => ({ places: places.toSpliced(chosen, 1) }), { label: 'Remove a name' });
  }

  cancel(): void {
    this.carrying = false;
  }

  async click(cell: CellPoint): Promise<void> {
    await this.workspace.afterJobs();
    const terrain = this.workspace.map?.terrain;
    if (!terrain) return;
    const add = (places: readonly NamedPlace[]): Names => {
      this.chosen = places.length;
      return { places: [...places, namedAt(terrain.grid, 'town', cell, places, terrain.names.seed)] };
    };
    await this.set(add, { label: 'Add a town' });
  }

  async enter(cell: CellPoint): Promise<void> {
    const under = this.indexAt(this.pixelAt(cell));
    if (this.carrying) await this.moveTo(cell, { label: 'Move a name' });
    else if (under < 0) return this.click(cell);
    else this.chosen = under;
    this.carrying = !this.carrying;
    announce(`${this.places[this.chosen ?? -1]?.name}${this.carrying ? ': Enter puts it down' : ' is moved'}`);
  }

  nextStop(): CellPoint | undefined {
    const [{ places }, grid] = [this, this.workspace.map?.terrain.grid];
    if (!grid || places.length === 0) return undefined;
    this.chosen = ((this.chosen ?? -1) + 1) % places.length;
    announce(places[this.chosen].name);
    return cellOf(grid, places[this.chosen].at);
  }

  drag(first: PointerSample, _: boolean, cellAt: CellPicker): Gesture | undefined {
    const index = this.indexAt(first.pixel);
    if (index < 0) return undefined;
    this.chosen = index;
    const action = { label: 'Move a name' };
    let { pixel } = first;
    const following = new CoalescedTask(async () => {
      const cell = await cellAt(pixel);
      if (cell) await this.moveTo(cell, action);
    });
    const move = (sample: PointerSample): void => {
      ({ pixel } = sample);
      following.request();
    };
    return { move, end() {}, cancel() {} };
  }

  /** A name that would lie on an earlier one has only its dot. */
  draw(): Element[] {
    const grid = this.workspace.map?.terrain.grid;
    const editing = this.workspace.tool === this;
    const shown: (readonly [Pixel, number])[] = [];
    // From the ground they would show through the hills.
    if (!grid || (this.workspace.camera.clearance !== undefined && !editing)) return [];
    return this.places.flatMap(({ kind, name, at }, index) => {
      // A region has all of its parent's names.
      if (!isOnMap(grid, at)) return [];
      const [[x, y], half] = [this.pixelAt(cellOf(grid, at)), (LETTER_PIXELS * name.length) / 2];
      const chosen = editing && index === this.chosen;
      const free =
        chosen ||
        shown.every(([other, own]) => Math.abs(other[0] - x) > half + own || Math.abs(other[1] - y) > LINE_PIXELS);
      if (free) shown.push([[x, y], half]);
      return shape(
        'g',
        { class: `name ${kind}${chosen ? ' chosen' : ''}`, transform: `translate(${x} ${y})` },
        ...(kind === 'town' || editing ? [shape('circle', { r: chosen ? 6 : 4 })] : []),
        ...(free ? [shape('text', { y: -10 }, name)] : []),
      );
    });
  }

  private async moveTo(cell: CellPoint, action: Action): Promise<void> {
    const grid = this.workspace.map?.terrain.grid;
    if (grid) await this.change({ at: placeOf(grid, cell) as [number, number] }, action);
  }

  private pixelAt(cell: CellPoint): Pixel {
    const { viewState } = this.workspace;
    return viewState ? pixelOf(viewState, cell, this.heightAt(cell)) : [NaN, NaN];
  }

  private indexAt([x, y]: Pixel): number {
    const grid = this.workspace.map?.terrain.grid;
    const gaps = grid
      ? this.places.map(({ at }) => this.pixelAt(cellOf(grid, at))).map((own) => Math.hypot(own[0] - x, own[1] - y))
      : [];
    return gaps.indexOf(Math.min(...gaps, GRAB_PIXELS));
  }
}

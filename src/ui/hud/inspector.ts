import type { Point } from '../../core/grid.ts';
import { type Column, deepestM, nearestCell, probe, type Reading, section } from '../../map/probe.ts';
import type { Terrain } from '../../map/terrain.ts';
import type { App } from '../app.ts';
import { Latest } from '../latest.ts';
import { showReading } from './cursor-readout.ts';

/** While a model runs, reading gets one part of the time to so many of its own. */
const REST_WHILE_RUNNING = 3;

/** Keeps the app's exact readings of the map up to date: the cell under the cursor, the cross-section, the deepest water. */
export class Inspector {
  reading?: Reading;
  line: readonly [from: Point, to: Point] = [
    [0, 0],
    [0, 0],
  ];
  /** Set while the line is a whole row. */
  row?: number;
  columns: readonly Column[] = [];
  deepestM?: number;
  /** Told when there are new columns. */
  onSection?: () => void;
  /** What each reading was last taken of. */
  private readonly taken = new Map<string, string>();
  private readonly tasks: Latest[];

  constructor(private readonly app: App) {
    const rest = (): number => (app.runner.running ? REST_WHILE_RUNNING : 0);
    this.tasks = [
      new Latest(() => this.readCursor()),
      new Latest(() => this.readSection(), rest),
      new Latest(() => this.readDeepest(), rest),
    ];
  }

  get idle(): boolean {
    return this.tasks.every(({ idle }) => idle);
  }

  refresh(): void {
    for (const task of this.tasks) task.request();
  }

  /** For a map that has just been opened, of which the old readings say nothing. */
  restart(row: number): void {
    this.reading = undefined;
    this.deepestM = undefined;
    this.columns = [];
    this.chooseRow(row);
    this.onSection?.();
  }

  chooseRow(row: number): void {
    this.chooseLine([0, row], [(this.app.map?.terrain.grid.width ?? 1) - 1, row]);
    this.row = row;
  }

  chooseLine(from: Point, to: Point): void {
    this.line = [from, to];
    this.row = undefined;
    this.refresh();
  }

  /** Undefined if nothing that it depends on has changed, or if the map went meanwhile. */
  private async take<T>(
    name: string,
    depends: unknown,
    read: (terrain: Terrain) => Promise<T>,
  ): Promise<T | undefined> {
    const { map, revision } = this.app;
    const key = `${revision} ${depends}`;
    if (!map || this.taken.get(name) === key) return undefined;
    this.taken.set(name, key);
    try {
      const value = await read(map.terrain);
      return map === this.app.map ? value : undefined;
    } catch (error) {
      if (map === this.app.map) throw error;
      return undefined;
    }
  }

  private async readCursor(): Promise<void> {
    const { hover, map, model } = this.app;
    const cell = hover && map && nearestCell(map.terrain.grid, hover);
    if (!cell) this.taken.delete('cursor');
    this.reading =
      cell && ((await this.take('cursor', [cell, model], ({ state }) => probe(state, cell, model))) ?? this.reading);
    showReading(this.app, this.reading);
    if (this.app.keyed) this.app.markers.draw();
  }

  private async readSection(): Promise<void> {
    const { line, app } = this;
    if (!app.settings.section) return;
    const columns = await this.take('section', line, (terrain) => terrain.inspect((state) => section(state, ...line)));
    if (!columns) return;
    this.columns = columns;
    this.onSection?.();
    app.markers.draw();
  }

  private async readDeepest(): Promise<void> {
    if (!this.app.settings.relativeDepth) return;
    const depthM = await this.take('deepest', '', (terrain) => terrain.inspect(deepestM));
    // Rounded, so that the picture does not flicker with every step.
    const rounded = depthM === undefined ? this.deepestM : Number(depthM.toPrecision(2));
    if (rounded === this.deepestM) return;
    this.deepestM = rounded;
    this.app.changed();
  }
}

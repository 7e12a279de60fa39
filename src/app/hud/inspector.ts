import type { CellPoint } from '../../core/grid.ts';
import { leaveLake } from '../../drainage/catchment.ts';
import { shoalM } from '../../drainage/parameters.ts';
import type { DrainageTextures } from '../../drainage/textures.ts';
import { type Column, deepestM, nearestCell, probe, section } from '../../engine/probe.ts';
import type { Terrain } from '../../engine/terrain.ts';
import { showsLakes } from '../../render/overlays.ts';
import { Latest } from '../latest.ts';
import type { Workspace } from '../workspace.ts';
import { type CursorReading, showReading } from './cursor-readout.ts';

/** While a model runs, reading gets one part of the time to so many of its own. */
const REST_WHILE_RUNNING = 3;

/** Keeps the app's exact readings of the map up to date: the cell under the cursor, the cross-section, the deepest water. */
export class Inspector {
  reading?: CursorReading;
  line: readonly [from: CellPoint, to: CellPoint] = [
    [0, 0],
    [0, 0],
  ];
  /** Set while the line is a whole row. */
  row?: number;
  columns: readonly Column[] = [];
  deepestM?: number;
  /** Told when there are new columns. */
  onSection?: () => void;
  /** Told when a reading that the markers show has changed. */
  onReadings?: () => void;
  /** What each reading was last taken of. */
  private readonly taken = new Map<string, string>();
  private readonly tasks: Latest[];

  constructor(private readonly workspace: Workspace) {
    const rest = (): number => (workspace.runner.running ? REST_WHILE_RUNNING : 0);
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
    this.chooseLine([0, row], [(this.workspace.map?.terrain.grid.width ?? 1) - 1, row]);
    this.row = row;
  }

  chooseLine(from: CellPoint, to: CellPoint): void {
    this.line = [from, to];
    this.row = undefined;
    this.refresh();
  }

  /** Undefined if nothing that it depends on has changed, or if the map or its drainage went meanwhile. */
  private async take<T>(
    name: string,
    depends: unknown,
    read: (terrain: Terrain) => Promise<T>,
  ): Promise<T | undefined> {
    const { map, revision, drainageUpdater } = this.workspace;
    const { drainageVersion } = drainageUpdater;
    const key = `${revision} ${depends}`;
    if (!map || this.taken.get(name) === key) return undefined;
    this.taken.set(name, key);
    try {
      const value = await read(map.terrain);
      return map === this.workspace.map ? value : undefined;
    } catch (error) {
      if (map === this.workspace.map && drainageVersion === drainageUpdater.drainageVersion) throw error;
      this.taken.delete(name);
      return undefined;
    }
  }

  /** The depths of the lakes that are drawn. */
  private get lakes(): DrainageTextures['depths'] | undefined {
    const { viewState } = this.workspace;
    return viewState && showsLakes(viewState) ? viewState.drainageTextures?.depths : undefined;
  }

  /** With the water that the picture shows: the sea's, a drawn lake's or the model's. */
  private async read(terrain: Terrain, cell: CellPoint): Promise<CursorReading> {
    const { model, drainageUpdater } = this.workspace;
    const { state, parameters, grid, scale } = terrain;
    // In the middle of a step of Ages, the ground has risen and has yet to be cut.
    const reading = await (model === 'ages'
      ? terrain.inspect(() => probe(state, cell, model))
      : probe(state, cell, model));
    const [{ lakes }, { drainageTextures, cellDetails }] = [this, drainageUpdater];
    const [lakeM] = lakes ? await state.backend.read(lakes, { x: cell[0], y: cell[1], width: 1, height: 1 }) : [0];
    if (parameters.sea && reading.groundM <= parameters.seaLevelM)
      return { ...reading, waterM: parameters.seaLevelM - reading.groundM, body: 'sea' };
    // All of a lake has the catchment of its outlet.
    const outlet =
      drainageTextures && cellDetails && (await leaveLake(state.backend, drainageTextures.marks, cell)).mouth;
    const catchmentM2 = outlet && cellDetails.areasM2[outlet[1] * grid.width + outlet[0]];
    const drawn = lakeM > Math.max(shoalM(scale.reliefM), reading.waterM);
    return { ...reading, catchmentM2, ...(drawn && { waterM: lakeM, body: 'lake' }) };
  }

  private async readCursor(): Promise<void> {
    const { hover, map, model, drainageUpdater } = this.workspace;
    const cell = hover && map && nearestCell(map.terrain.grid, hover);
    if (!cell) this.taken.delete('cursor');
    const depends = [cell, model, drainageUpdater.drainageVersion, this.lakes !== undefined];
    this.reading =
      cell && ((await this.take('cursor', depends, (terrain) => this.read(terrain, cell))) ?? this.reading);
    showReading(this.workspace, this.reading);
    if (this.workspace.keyboardCursor) this.onReadings?.();
  }

  private async readSection(): Promise<void> {
    const { line, workspace } = this;
    if (!workspace.settings.section) return;
    const columns = await this.take(
      'section',
      [line, this.lakes && workspace.drainageUpdater.drainageVersion],
      (terrain) => terrain.inspect((state) => section(state, ...line, this.lakes)),
    );
    if (!columns) return;
    this.columns = columns;
    this.onSection?.();
    this.onReadings?.();
  }

  private async readDeepest(): Promise<void> {
    if (!this.workspace.settings.relativeDepth) return;
    const depthM = await this.take('deepest', '', (terrain) => terrain.inspect(deepestM));
    // Rounded, so that the picture does not flicker with every step.
    const rounded = depthM === undefined ? this.deepestM : Number(depthM.toPrecision(2));
    if (rounded === this.deepestM) return;
    this.deepestM = rounded;
    this.workspace.changed();
  }
}

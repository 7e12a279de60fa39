import type { CellPoint } from '../../core/grid.ts';
import { leaveLake } from '../../drainage/catchment.ts';
import { shoalM } from '../../drainage/parameters.ts';
import type { DrainageTextures } from '../../drainage/textures.ts';
import { type Column, deepestM, nearestCell, probe, type Reading, section } from '../../engine/probe.ts';
import type { Terrain } from '../../engine/terrain.ts';
import { showsLakes } from '../../render/overlays.ts';
import { Latest } from '../latest.ts';
import { Observable, whenChanged } from '../observable.ts';
import type { Workspace } from '../workspace.ts';

/** While a model runs, reading gets one part of the time to so many of its own. */
const REST_WHILE_RUNNING = 3;

export interface CursorReading extends Reading {
  /** Set where the water is not the model's. */
  readonly body?: 'sea' | 'lake';
  readonly catchmentM2?: number;
}

/** Keeps the app's exact readings of the map up to date: the cell under the cursor, the cross-section, the deepest water. */
export class Inspector extends Observable {
  reading?: CursorReading;
  line: readonly [from: CellPoint, to: CellPoint] = [
    [0, 0],
    [0, 0],
  ];
  /** Set while the line is a whole row. */
  row?: number;
  columns: readonly Column[] = [];
  deepestM?: number;
  private readonly tasks: Latest[];

  constructor(private readonly workspace: Workspace) {
    super();
    const { settings, runner } = workspace;
    const rest = (): number => (runner.running ? REST_WHILE_RUNNING : 0);
    /** `depends` gives nothing while the reading is not wanted. */
    const follow = (task: Latest, depends: () => unknown[] | undefined): Latest => {
      whenChanged(
        () => [depends() && workspace.revision, ...(depends() ?? [])],
        () => task.request(),
      );
      return task;
    };
    this.tasks = [
      follow(
        new Latest(() => this.readCursor()),
        () => this.cursor && [`${this.cursor}`, workspace.process, workspace.drainageUpdater.shown, this.lakes],
      ),
      follow(new Latest(() => this.readSection(), rest), () =>
        settings.section ? [this.line, this.lakes] : undefined,
      ),
      follow(new Latest(() => this.readDeepest(), rest), () => (settings.relativeDepth ? [] : undefined)),
    ];
  }

  get idle(): boolean {
    return this.tasks.every(({ idle }) => idle);
  }

  /** For a map that has just been opened, of which the old readings say nothing. */
  restart(row: number): void {
    this.reading = undefined;
    this.deepestM = undefined;
    this.columns = [];
    this.chooseRow(row);
  }

  chooseRow(row: number): void {
    this.chooseLine([0, row], [(this.workspace.map?.terrain.grid.width ?? 1) - 1, row]);
    this.row = row;
  }

  chooseLine(from: CellPoint, to: CellPoint): void {
    this.line = [from, to];
    this.row = undefined;
  }

  /** Undefined if the map or its drainage went meanwhile, which asks for another reading. */
  private async take<T>(read: (terrain: Terrain) => Promise<T>): Promise<T | undefined> {
    const { map, drainageUpdater } = this.workspace;
    const { shown } = drainageUpdater;
    try {
      const value = map && (await read(map.terrain));
      return map === this.workspace.map ? value : undefined;
    } catch (error) {
      if (map === this.workspace.map && shown === drainageUpdater.shown) throw error;
      return undefined;
    }
  }

  private get cursor(): CellPoint | undefined {
    const { hover, map } = this.workspace;
    return hover && map && nearestCell(map.terrain.grid, hover);
  }

  /** The depths of the lakes that are drawn. */
  private get lakes(): DrainageTextures['depths'] | undefined {
    const { viewState } = this.workspace;
    return viewState && showsLakes(viewState) ? viewState.drainageTextures?.depths : undefined;
  }

  /** With the water that the picture shows: the sea's, a drawn lake's or the model's. */
  private async read(terrain: Terrain, cell: CellPoint): Promise<CursorReading> {
    const { process, drainageUpdater } = this.workspace;
    const { state, parameters, grid, scale } = terrain;
    // In the middle of a step of Ages, the ground has risen and has yet to be cut.
    const reading = await (!process.water
      ? terrain.inspect(() => probe(state, cell, process))
      : probe(state, cell, process));
    const [{ lakes }, { drainageTextures, cellDetails }] = [this, drainageUpdater.shown];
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
    const { cursor } = this;
    this.reading = cursor && ((await this.take((terrain) => this.read(terrain, cursor))) ?? this.reading);
  }

  private async readSection(): Promise<void> {
    const { line, workspace } = this;
    if (!workspace.settings.section) return;
    this.columns =
      (await this.take((terrain) => terrain.inspect((state) => section(state, ...line, this.lakes)))) ?? this.columns;
  }

  private async readDeepest(): Promise<void> {
    if (!this.workspace.settings.relativeDepth) return;
    const depthM = await this.take((terrain) => terrain.inspect(deepestM));
    // Rounded, so that the picture does not flicker with every step.
    if (depthM !== undefined) this.deepestM = Number(depthM.toPrecision(2));
  }
}

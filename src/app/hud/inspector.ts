import type { Terrain } from '../../api/index.ts';
import {
  type CellReading,
  type Column,
  type DrainageTextures,
  nearestCell,
  readCell,
  readDeepestM,
  readSection,
} from '../../api/maps.ts';
import { showsLakes } from '../../api/view.ts';
import type { CellPoint } from '../../core/grid.ts';
import { CoalescedTask } from '../coalesced-task.ts';
import { Observable, whenChanged } from '../observable.ts';
import type { Workspace } from '../workspace.ts';

/** While a model runs, reading gets one part of the time to so many of its own. */
const REST_WHILE_RUNNING = 3;

/** Keeps the app's exact readings of the map up to date: the cell under the cursor, the cross-section, the deepest water. */
export class Inspector extends Observable {
  reading?: CellReading;
  line: readonly [from: CellPoint, to: CellPoint] = [
    [0, 0],
    [0, 0],
  ];
  /** Set while the line is a whole row. */
  row?: number;
  columns: readonly Column[] = [];
  deepestM?: number;
  private readonly tasks: CoalescedTask[];

  constructor(private readonly workspace: Workspace) {
    super();
    const { settings, runner } = workspace;
    const rest = (): number => (runner.running ? REST_WHILE_RUNNING : 0);
    /** `depends` gives nothing while the reading is not wanted. */
    const follow = (task: CoalescedTask, depends: () => unknown[] | undefined): CoalescedTask => {
      whenChanged(
        () => [depends() && workspace.revision, ...(depends() ?? [])],
        () => task.request(),
      );
      return task;
    };
    this.tasks = [
      follow(
        new CoalescedTask(() => this.updateCursor()),
        () => this.cursor && [`${this.cursor}`, workspace.process, workspace.drainageUpdater.shown, this.lakes],
      ),
      follow(new CoalescedTask(() => this.updateSection(), rest), () =>
        settings.section ? [this.line, this.lakes] : undefined,
      ),
      follow(new CoalescedTask(() => this.updateDeepest(), rest), () => (settings.relativeDepth ? [] : undefined)),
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

  private async updateCursor(): Promise<void> {
    const { cursor } = this;
    this.reading =
      cursor &&
      ((await this.take((terrain) =>
        readCell(terrain, cursor, this.workspace.process, {
          ...this.workspace.drainageUpdater.shown,
          lakes: this.lakes,
        }),
      )) ??
        this.reading);
  }

  private async updateSection(): Promise<void> {
    const { line, workspace } = this;
    if (!workspace.settings.section) return;
    this.columns = (await this.take((terrain) => readSection(terrain, ...line, this.lakes))) ?? this.columns;
  }

  private async updateDeepest(): Promise<void> {
    if (!this.workspace.settings.relativeDepth) return;
    const depthM = await this.take((terrain) => readDeepestM(terrain));
    // Rounded, so that the picture does not flicker with every step.
    if (depthM !== undefined) this.deepestM = Number(depthM.toPrecision(2));
  }
}

/** The app's state, its jobs and its run. The services that work on it are added by `App`. */

import { type Action, BRUSH_PARAMETERS, type Brush, isPaintTool } from '../api/editing.ts';
import type { Backend, JobOptions, Material, TerrainParameters } from '../api/index.ts';
import { STANDARD_MATERIALS, STORM, type TerrainProcess } from '../api/maps.ts';
import { defaults, TERRAIN_PARAMETERS } from '../api/parameters.ts';
import { Camera, type OverlayName, type Projection, type View, type ViewState } from '../api/view.ts';
import { completeRecipe, type FullRecipe } from '../api/worlds.ts';
import type { Rect } from '../core/grid.ts';
import { type CellPoint, meanCellSizeM } from '../core/grid.ts';
import { Queue } from '../core/queue.ts';
import { Display } from './display.ts';
import type { DrainageUpdater } from './drainage-updater.ts';
import { Observable, observable } from './observable.ts';
import { OPENING_RAIN, type OpenMap } from './open-map.ts';
import { clearErrors, report, withProgress } from './page.ts';
import { Runner } from './runner.ts';
import { SETTINGS } from './settings.ts';
import type { Tool } from './tools/tool.ts';

/** However far in the view is zoomed, a click for a catchment can reach the cells around its own. */
const LEAST_SNAP_CELLS = 1.5;
const OPENING_SEED = 8;
/** Changes to one value that follow each other this closely are undone together. */
export const SLIDING_MS = 800;

/** A person's own map and how they saw it, kept while they take a lesson. */
export interface SuspendedMap extends Pick<Workspace, 'map' | 'process' | 'settings'> {
  readonly projection: Projection;
  readonly state: Record<string, unknown>;
}

/** What has happened to the GPU's device. `Recovery` keeps it. */
export interface DeviceStatus {
  /** From a failure until there is a new device. */
  down: boolean;
  everLost: boolean;
  /** The times of recent losses. */
  lostAt: number[];
  /** Tells someone who asks for work that there is no device. */
  remind?(): void;
}

/** Every field is observable, and so are the settings, the brush and the camera. Actions report their own failures. */
export abstract class Workspace extends Observable {
  /** Counts changes to the map's cells, by edits and by steps. */
  revision = 0;
  /** The part of the map that Storm keeps to. */
  window?: Rect;
  /** Shown in the map's place while a world is made. */
  preview?: OpenMap;
  suspended?: SuspendedMap;
  readonly openingWorld: FullRecipe;
  /** The world that Generate makes next. */
  draft: FullRecipe;
  readonly settings = observable(defaults(SETTINGS));
  readonly brush: Brush = observable(defaults(BRUSH_PARAMETERS));
  /** The material that is chosen to paint or to edit, as its strokes call it. */
  materialId = 'Rock';
  process: TerrainProcess = STORM;
  abstract tool: Tool;
  /** The place under the pointer, or the keyboard's cursor if `keyboardCursor`. */
  hover?: CellPoint;
  keyboardCursor = false;
  /** The place whose catchment is marked. */
  catchmentAt?: { readonly place: CellPoint; readonly snapCells: number };
  readonly camera = observable(new Camera());
  readonly device: DeviceStatus = { down: false, everLost: false, lostAt: [] };
  readonly display: Display;
  readonly runner: Runner;
  abstract readonly drainageUpdater: DrainageUpdater;
  /** A slow device is still drawing a stroke after the pointer has left it. The next stroke waits, and so does Undo. */
  readonly strokes = new Queue();
  /** The strokes that are being drawn. Rivers and lakes wait for them to end. */
  brushing = 0;
  /** Counts changes to what the terrain holds, other than by steps: its parameters and its undo history too. */
  protected edits = 0;
  private openMap?: OpenMap;
  private readonly jobs = new Queue();
  private pending = 0;
  private lastJob: Promise<void> = Promise.resolve();
  /** The map that was open when the job under way began. */
  private beforeJob?: { readonly map?: OpenMap };
  private framedEye = '';
  /** Whether nobody has asked for a run yet. */
  private unasked = true;
  private lastSetting?: { readonly action: Action; readonly atMs: number };

  constructor(
    /** Replaced if its device is lost. */
    public backend: Backend,
    view: View,
  ) {
    super();
    this.runner = new Runner(
      (steps, job) => this.run(steps, job),
      () => this.settings[this.process.speedLimit.setting],
      () => (this.backend.software ? 0 : this.backend.pace.latencyMs),
    );
    this.display = new Display(
      view,
      () => this.viewState,
      () => this.runner.running,
    );
    // Sizes that keep the first minute lively on a processor.
    this.openingWorld = completeRecipe({
      seed: OPENING_SEED,
      width: backend.kind === 'cpu' ? 160 : backend.software ? 256 : 1024,
    });
    this.draft = this.openingWorld;
  }

  /** The terrain is not observable itself, so whoever reads this is told of its edits too. */
  get map(): OpenMap | undefined {
    void this.edits;
    return this.openMap;
  }

  set map(map: OpenMap | undefined) {
    this.openMap = map;
  }

  get material(): Material {
    const { materials } = this.map?.terrain.materials ?? STANDARD_MATERIALS;
    return materials.find(({ id, name }) => (id ?? name) === this.materialId) ?? materials[0];
  }

  /** With the chosen material, if that is what it paints. */
  get fullBrush(): Brush & { readonly material?: string } {
    return {
      ...this.brush,
      ...(this.brush.tool === 'material' && { material: this.material.id ?? this.material.name }),
    };
  }

  abstract get viewState(): ViewState | undefined;

  /** A brush that paints a field shows it. */
  get overlay(): OverlayName {
    const { brush } = this.tool;
    const { overlay, bands } = this.settings;
    if (brush && isPaintTool(brush)) return brush;
    return overlay === 'none' && bands && brush !== 'material' && this.camera.projection === 'map' ? 'height' : overlay;
  }

  /** The ways that this map can be seen on this machine. */
  get projections(): Projection[] {
    if (this.backend.kind === 'cpu') return ['map'];
    const terrain = this.viewState?.terrain;
    const planet = terrain?.parameters.edges === 'wrapped' && terrain.grid.width === 2 * terrain.grid.height;
    return planet ? ['3D', 'map', 'globe'] : ['3D', 'map'];
  }

  /** Whether the camera is where `frame` left it. */
  get fitted(): boolean {
    return this.framedEye === `${this.camera.eye}`;
  }

  /** A process with no water of its own shows the drainage's. */
  chooseProcess(process: TerrainProcess): void {
    if (process === this.process) return;
    this.process = process;
    this.settings.rivers =
      !process.water || this.map?.recipe !== undefined || Boolean(this.map?.terrain.waterways.courses.length);
    if (this.runner.running) {
      void this.runner.pause();
      this.runner.start();
    }
  }

  chooseTool(tool: Tool): void {
    if (tool !== this.tool) this.tool.cancel?.();
    this.tool = tool;
    this.brush.tool = tool.brush ?? this.brush.tool;
    if (!this.keyboardCursor) this.hover = undefined;
    tool.activate?.();
  }

  setProjection(projection: Projection): void {
    this.camera.projection = projection;
    this.frame();
  }

  chooseCatchment(place: CellPoint | undefined): void {
    const { snapPixels } = this.settings;
    const snapCells = snapPixels && Math.max(LEAST_SNAP_CELLS, snapPixels / this.camera.pixelsPerUnit);
    this.catchmentAt = place && { place, snapCells };
  }

  fillRivers(): Promise<void> {
    return this.job('Filling the rivers', async (job) => this.map?.terrain.fillRivers(job));
  }

  /** A run that a person starts is one thing to undo. */
  play(): void {
    if (!this.runner.running) {
      this.unasked = false;
      this.map?.terrain.undoHistory.endRun();
      void this.map?.terrain.stepper.renewRim().catch(report);
    }
    this.runner.start();
  }

  step(): Promise<void> {
    void this.runner.pause();
    this.unasked = false;
    const one = async (): Promise<void> => {
      this.map?.terrain.undoHistory.endRun();
      await this.run(1);
    };
    return this.track(this.jobs.add(() => this.runner.hold(one)));
  }

  async set(changes: Partial<TerrainParameters>): Promise<void> {
    const [{ lastSetting }, atMs] = [this, performance.now()];
    const { label } = TERRAIN_PARAMETERS[Object.keys(changes)[0] as keyof TerrainParameters];
    const goesOn = lastSetting?.action.label === label && atMs - lastSetting.atMs < SLIDING_MS;
    this.lastSetting = { action: goesOn ? lastSetting.action : { label }, atMs };
    await this.map?.terrain.setAs(this.lastSetting.action, changes).catch(report);
  }

  setExaggeration(exaggeration: number): void {
    this.camera.stretch(exaggeration / this.settings.exaggeration);
    this.settings.exaggeration = exaggeration;
  }

  /** Shows the whole map. */
  frame(): void {
    if (!this.viewState) return;
    const { terrain, heights } = this.viewState;
    const { sea, seaLevelM } = terrain.parameters;
    this.camera.frame(terrain.grid, this.zOf(Math.max(heights.mean || 0, sea ? seaLevelM : -Infinity)));
    this.framedEye = `${this.camera.eye}`;
  }

  /** Shows a copy of the map with other cells in its place, or with none the map again. The camera keeps its view. */
  async showCopy(copy: OpenMap | undefined): Promise<void> {
    const [{ preview, fitted }, { pose }] = [this, this.camera];
    const [from, to] = [preview, copy].map((own) => (own ?? this.map)?.terrain.grid.width ?? 1);
    this.preview = copy;
    this.frame();
    const [x, y, z] = pose.target.map((own) => (own * to) / from);
    if (!fitted) this.camera.pose = { ...pose, target: [x, y, z], distance: (pose.distance * to) / from };
    await preview?.terrain.destroy();
  }

  lookAt(place: CellPoint, heightM: number): void {
    this.camera.visit(place, this.zOf(heightM));
  }

  /** A height in the camera's units. */
  zOf(heightM: number): number {
    const shown = this.preview ?? this.map;
    return shown ? (heightM * this.settings.exaggeration) / meanCellSizeM(shown.terrain.grid) : 0;
  }

  get busy(): boolean {
    return this.pending > 0;
  }

  /** Whether a job that has replaced the map is still under way. */
  get openedByJob(): boolean {
    return this.beforeJob !== undefined && this.beforeJob.map !== this.map;
  }

  /** For work that input has started, and that nothing waits for. */
  track(work: Promise<unknown>): Promise<void> {
    this.pending++;
    return work.catch(report).then(() => void this.pending--);
  }

  /** As `enqueue`, for work that needs the device. It is dropped if there is none when its turn comes. */
  job(label: string, work: (job: Required<JobOptions>) => Promise<void>): Promise<void> {
    return this.enqueue(label, async (job) => (this.device.down ? this.device.remind?.() : work(job)));
  }

  /** Jobs run one at a time, with the simulation held, since they may replace its map. */
  enqueue(label: string, work: (job: Required<JobOptions>) => Promise<void>): Promise<void> {
    const held = async (): Promise<void> => {
      // What went wrong with the first map stays on show while another is tried.
      if (this.map) clearErrors();
      this.beforeJob = { map: this.map };
      await this.runner.hold(() => withProgress(label, work).catch(report));
      this.beforeJob = undefined;
    };
    this.lastJob = this.track(this.jobs.add(held));
    return this.lastJob;
  }

  /** For a dialog about the open map, which a job that is under way or waiting may yet replace. */
  async afterJobs(): Promise<void> {
    for (let seen: unknown; seen !== this.lastJob; await seen) seen = this.lastJob;
  }

  private async run(steps: number, job?: JobOptions): Promise<void> {
    const terrain = this.map?.terrain;
    if (!terrain) return;
    terrain.undoHistory.runName = this.unasked && this.process === STORM ? OPENING_RAIN : undefined;
    await terrain.stepper.run(this.process, steps, job, true);
  }
}

/** The app's state, its jobs and its run. The services that work on it are added by `App`. */
import type { Backend } from '../compute/backend.ts';
import type { JobOptions } from '../compute/scheduler.ts';
import { isOutOfMemory } from '../core/errors.ts';
import { type CellPoint, meanCellSizeM, wholeRect } from '../core/grid.ts';
import { Queue } from '../core/queue.ts';
import { defaults } from '../domain/parameters.ts';
import type { TerrainParameters } from '../engine/parameters.ts';
import type { Model } from '../engine/probe.ts';
import { completeRecipe, type FullRecipe } from '../generation/world/recipe.ts';
import { BRUSH_PARAMETERS, type Brush, isPaintTool } from '../landforms/brushes/stroke.ts';
import { Camera, type Projection } from '../render/camera.ts';
import type { OverlayName } from '../render/overlays.ts';
import type { View, ViewState } from '../render/view.ts';
import { Display } from './display.ts';
import type { DrainageUpdater } from './drainage-updater.ts';
import { MODELS } from './models.ts';
import type { OpenMap } from './open-map.ts';
import { clearErrors, report, withProgress } from './page.ts';
import { Runner } from './runner.ts';
import { SETTINGS } from './settings.ts';
import type { Tool } from './tools/tool.ts';

/** However far in the view is zoomed, a click for a catchment can reach the cells around its own. */
const LEAST_SNAP_CELLS = 1.5;
const OPENING_SEED = 8;

/** A person's own map and how they saw it, kept while they take a lesson. */
export interface SuspendedMap extends Pick<Workspace, 'map' | 'model' | 'settings'> {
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

/** Actions report their own failures. */
export abstract class Workspace {
  map?: OpenMap;
  /** Counts changes to the map. */
  revision = 0;
  /** Shown in the map's place while a world is made. */
  preview?: OpenMap;
  suspended?: SuspendedMap;
  readonly openingWorld: FullRecipe;
  /** The world that Generate makes next. */
  draft: FullRecipe;
  readonly settings = defaults(SETTINGS);
  readonly brush: Brush = defaults(BRUSH_PARAMETERS);
  model: Model = 'storm';
  abstract tool: Tool;
  /** The place under the pointer, or the keyboard's cursor if `keyboardCursor`. */
  hover?: CellPoint;
  keyboardCursor = false;
  readonly camera = new Camera();
  readonly device: DeviceStatus = { down: false, everLost: false, lostAt: [] };
  readonly display: Display;
  readonly runner: Runner;
  abstract readonly drainageUpdater: DrainageUpdater;
  /** Told when the controls should show something else. */
  readonly listeners = new Set<() => void>();
  /** Told when another model is chosen. */
  protected onModel?: () => void;
  private readonly jobs = new Queue();
  private pending = 0;
  private lastJob: Promise<void> = Promise.resolve();
  /** The map that was open when the job under way began. */
  private beforeJob?: { readonly map?: OpenMap };
  private framedEye = '';

  constructor(
    /** Replaced if its device is lost. */
    public backend: Backend,
    view: View,
  ) {
    this.runner = new Runner(
      (steps, job) => this.run(steps, job),
      () => this.settings[MODELS[this.model].speed],
      () => this.changed(),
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

  abstract get viewState(): ViewState | undefined;

  /** A brush that paints a field shows it. */
  get overlay(): OverlayName {
    const { brush } = this.tool;
    const { overlay, bands } = this.settings;
    if (brush && isPaintTool(brush)) return brush;
    return overlay === 'none' && bands && this.camera.projection === 'map' ? 'height' : overlay;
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

  changed(): void {
    for (const listener of this.listeners) listener();
    this.display.request();
  }

  /** As `changed`, when all of the ground may look different. */
  repaint(): void {
    if (this.viewState) this.display.view.invalidate(wholeRect(this.viewState.terrain.grid));
    this.drainageUpdater.follow();
    this.changed();
  }

  /** Ages has no water of its own, so it shows the drainage's. */
  setModel(model: Model): void {
    if (model === this.model) return;
    this.model = model;
    this.settings.rivers =
      model === 'ages' || this.map?.recipe !== undefined || Boolean(this.map?.terrain.waterways.courses.length);
    this.drainageUpdater.invalidate();
    this.onModel?.();
    if (this.runner.running) {
      void this.runner.pause();
      this.runner.start();
    }
    this.repaint();
  }

  chooseTool(tool: Tool): void {
    if (tool !== this.tool) this.tool.cancel?.();
    this.tool = tool;
    this.brush.tool = tool.brush ?? this.brush.tool;
    if (!this.keyboardCursor) this.hover = undefined;
    tool.activate?.();
    this.repaint();
  }

  setProjection(projection: Projection): void {
    this.camera.projection = projection;
    this.frame();
  }

  chooseCatchment(place: CellPoint | undefined): void {
    if (!place && !this.drainageUpdater.chosen) return;
    const { snapPixels } = this.settings;
    const snapCells = snapPixels && Math.max(LEAST_SNAP_CELLS, snapPixels / this.camera.pixelsPerUnit);
    this.drainageUpdater.chosen = place && { place, snapCells };
    this.drainageUpdater.invalidate();
  }

  fillRivers(): Promise<void> {
    return this.job('Filling the rivers', async (job) => this.map?.terrain.fillRivers(job));
  }

  /** A run that a person starts is one thing to undo. */
  play(): void {
    if (!this.runner.running) this.map?.terrain.undoHistory.endRun();
    this.runner.start();
  }

  step(): Promise<void> {
    void this.runner.pause();
    const one = async (): Promise<void> => {
      this.map?.terrain.undoHistory.endRun();
      await this.run(1);
    };
    return this.track(this.jobs.add(() => this.runner.hold(one)));
  }

  async set(changes: Partial<TerrainParameters>): Promise<void> {
    await this.map?.terrain.set(changes).catch(report);
    this.changed();
  }

  setExaggeration(exaggeration: number): void {
    this.camera.target[2] *= exaggeration / this.settings.exaggeration;
    this.settings.exaggeration = exaggeration;
    if (this.map) this.display.view.invalidate(wholeRect(this.map.terrain.grid));
    this.display.respond();
  }

  /** Shows the whole map. */
  frame(): void {
    if (!this.viewState) return;
    const { terrain, heights } = this.viewState;
    const { sea, seaLevelM } = terrain.parameters;
    this.camera.frame(terrain.grid, this.zOf(Math.max(heights.mean || 0, sea ? seaLevelM : -Infinity)));
    this.framedEye = `${this.camera.eye}`;
    this.changed();
  }

  lookAt(place: CellPoint, heightM: number): void {
    this.camera.visit(place, this.zOf(heightM));
    this.changed();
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
      this.changed();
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
    await MODELS[this.model].run(terrain, steps, job).catch((error) => {
      // A step that ran out of room may have done its first passes.
      if (isOutOfMemory(error)) terrain.onChange?.(wholeRect(terrain.grid));
      throw error;
    });
  }
}

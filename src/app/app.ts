import type { Backend } from '../compute/backend.ts';
import type { JobOptions } from '../compute/scheduler.ts';
import { isLackOfRoom } from '../core/errors.ts';
import { meanCellSizeM, type Point, wholeRect } from '../core/grid.ts';
import { Queue } from '../core/queue.ts';
import { defaults } from '../domain/parameters.ts';
import type { TerrainParameters } from '../engine/parameters.ts';
import type { Model } from '../engine/probe.ts';
import { completeRecipe, type FullRecipe } from '../generation/world/recipe.ts';
import { BRUSH_PARAMETERS, type Brush, isPaintTool } from '../landforms/brushes/stroke.ts';
import { Camera, type Projection } from '../render/camera.ts';
import type { OverlayName } from '../render/overlays.ts';
import type { Sight, View } from '../render/view.ts';
import { Display } from './display.ts';
import { Follower } from './follower.ts';
import { Inspector } from './hud/inspector.ts';
import { Markers } from './hud/markers.ts';
import { Totals } from './hud/totals.ts';
import { MODELS } from './models.ts';
import type { OpenMap } from './open-map.ts';
import type { Parked } from './opening.ts';
import { clearErrors, report, tell, withProgress } from './page.ts';
import { Runner } from './runner.ts';
import { SETTINGS } from './settings.ts';
import { followedBy, sightOf } from './sight.ts';
import { Autosave } from './storage/autosave.ts';
import { Recovery } from './storage/recovery.ts';
import { RiverTool } from './tools/river-tool.ts';
import { StampTool } from './tools/stamp-tool.ts';
import type { Pointer } from './tools/tools.ts';
import { Undo } from './tools/undo.ts';

/** However far in the view is zoomed, a click for a catchment can reach the cells around its own. */
const LEAST_SNAP_CELLS = 1.5;
const OPENING_SEED = 8;

/** The app's state, and what a person can do to it. Actions report their own failures. */
export class App {
  map?: OpenMap;
  /** Counts changes to the map. */
  revision = 0;
  /** Shown in the map's place while a world is made. */
  preview?: OpenMap;
  parked?: Parked;
  readonly openingWorld: FullRecipe;
  /** The world that Generate makes next. */
  draft: FullRecipe;
  readonly settings = defaults(SETTINGS);
  readonly brush: Brush = defaults(BRUSH_PARAMETERS);
  model: Model = 'storm';
  pointer: Pointer = 'look';
  /** The place under the pointer, or the keyboard's cursor if `keyed`. */
  hover?: Point;
  keyed = false;
  readonly camera = new Camera();
  readonly rivers = new RiverTool(this);
  readonly stamps = new StampTool(this);
  readonly markers = new Markers(this);
  readonly inspector = new Inspector(this);
  readonly totals = new Totals(this);
  readonly autosave = new Autosave(this);
  readonly undo = new Undo(this);
  readonly recovery = new Recovery(this);
  readonly display: Display;
  readonly runner: Runner;
  readonly follower: Follower;
  /** Told when the controls should show something else. */
  readonly listeners = new Set<() => void>();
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
      () => this.sight,
      () => this.runner.running,
    );
    this.display.listeners.add(() => this.markers.draw());
    this.follower = new Follower(followedBy(this));
    // Sizes that keep the first minute lively on a processor.
    this.openingWorld = completeRecipe({
      seed: OPENING_SEED,
      width: backend.kind === 'cpu' ? 160 : backend.software ? 256 : 1024,
    });
    this.draft = this.openingWorld;
  }

  get brushing(): boolean {
    return this.pointer === 'brush';
  }

  /** A brush that paints a field shows it. */
  get overlay(): OverlayName {
    const { tool } = this.brush;
    const { overlay, bands } = this.settings;
    if (this.brushing && isPaintTool(tool)) return tool;
    return overlay === 'none' && bands && this.camera.projection === 'map' ? 'height' : overlay;
  }

  get sight(): Sight | undefined {
    return sightOf(this);
  }

  /** Whether the camera is where `frame` left it. */
  get fitted(): boolean {
    return this.framedEye === `${this.camera.eye}`;
  }

  changed(): void {
    for (const listener of this.listeners) listener();
    this.inspector.refresh();
    this.display.request();
  }

  /** As `changed`, when all of the ground may look different. */
  repaint(): void {
    if (this.sight) this.display.view.invalidate(wholeRect(this.sight.terrain.grid));
    this.follower.follow();
    this.changed();
  }

  /** Makes a map the one that is worked on. */
  show(map: OpenMap): void {
    const { terrain } = map;
    const { grid } = terrain;
    Object.assign(this, { map, preview: undefined, hover: undefined });
    terrain.onChange = (rect, stepped) => {
      this.revision++;
      this.autosave.touch(map, rect, stepped);
      this.display.view.invalidate(rect);
      this.display.request();
      this.follower.invalidate();
      this.inspector.refresh();
    };
    this.undo.follow(terrain);
    this.inspector.restart(grid.height >> 1);
    this.brush.radiusCells = Math.max(2, Math.round(Math.max(grid.width, grid.height) / 24));
    this.stamps.suit(terrain);
    this.follower.chosen = undefined;
    this.follower.forget();
    terrain.onChange(wholeRect(grid));
    this.frame();
    this.repaint();
    void this.track(this.totals.count());
  }

  /** Ages has no water of its own, so it shows the drainage's. */
  setModel(model: Model): void {
    if (model === this.model) return;
    this.model = model;
    this.settings.rivers = model === 'ages' || this.map?.recipe !== undefined || this.rivers.courses.length > 0;
    this.follower.invalidate();
    void this.track(this.totals.count());
    if (this.runner.running) {
      void this.runner.pause();
      this.runner.start();
    }
    this.repaint();
  }

  setPointer(pointer: Pointer, tool = this.brush.tool): void {
    this.pointer = pointer;
    this.brush.tool = tool;
    if (!this.keyed) this.hover = undefined;
    this.rivers.draft = undefined;
    if (pointer === 'look') this.chooseCatchment(undefined);
    if (pointer === 'river') this.settings.rivers = true;
    // A map that has had no rain shows no stream to click on.
    if (pointer === 'catchment' && this.map?.terrain.stormSteps === 0 && !this.map.lesson) this.settings.rivers = true;
    if (pointer === 'section') this.settings.section = true;
    if (pointer === 'river' || pointer === 'inspect') this.follower.invalidate();
    this.repaint();
  }

  setProjection(projection: Projection): void {
    this.camera.projection = projection;
    this.frame();
  }

  chooseCatchment(place: Point | undefined): void {
    if (!place && !this.follower.chosen) return;
    const { snapPixels } = this.settings;
    const snapCells = snapPixels && Math.max(LEAST_SNAP_CELLS, snapPixels / this.camera.pixelsPerUnit);
    this.follower.chosen = place && { place, snapCells };
    this.follower.invalidate();
  }

  fillRivers(): Promise<void> {
    return this.job('Filling the rivers', async (job) => this.map?.terrain.fillRivers(job));
  }

  reset(): Promise<void> {
    if (this.map?.lesson) void this.runner.pause();
    return this.job('Resetting', async () => {
      const { map } = this;
      if (!map) return;
      const { terrain, source } = map;
      const kept = await this.autosave.aroundReset(map, () => terrain.reset(source.heights, source.waterways, source));
      if (kept) tell('The terrain is reset. The version before stays under File, “Kept maps…”.');
      await this.totals.count();
    });
  }

  /** A run that a person starts is one thing to undo. */
  play(): void {
    if (!this.runner.running) this.map?.terrain.journal.endRun();
    this.runner.start();
  }

  step(): Promise<void> {
    void this.runner.pause();
    const one = async (): Promise<void> => {
      this.map?.terrain.journal.endRun();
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
    if (!this.sight) return;
    const { terrain, heights } = this.sight;
    const { sea, seaLevelM } = terrain.parameters;
    this.camera.frame(terrain.grid, this.zOf(Math.max(heights.mean || 0, sea ? seaLevelM : -Infinity)));
    this.framedEye = `${this.camera.eye}`;
    this.changed();
  }

  lookAt(place: Point, heightM: number): void {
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

  /** Whether all that has been asked for is done and drawn. */
  get idle(): boolean {
    return !this.busy && this.follower.idle && this.inspector.idle && this.display.idle;
  }

  /** For work that input has started, and that nothing waits for. */
  track(work: Promise<unknown>): Promise<void> {
    this.pending++;
    return work.catch(report).then(() => void this.pending--);
  }

  /** As `enqueue`, for work that needs the device. It is dropped if there is none when its turn comes. */
  job(label: string, work: (job: Required<JobOptions>) => Promise<void>): Promise<void> {
    return this.enqueue(label, async (job) => (this.recovery.down ? this.recovery.remind() : work(job)));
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
      if (isLackOfRoom(error)) terrain.onChange?.(wholeRect(terrain.grid));
      throw error;
    });
  }
}

import { BRUSH_PARAMETERS, type Brush, isPaintTool } from '../brushes/stroke.ts';
import { readBiomeTable } from '../climate/biomes.ts';
import type { Backend } from '../core/backend.ts';
import type { Point } from '../core/grid.ts';
import { meanCellSizeM, wholeRect } from '../core/grid.ts';
import { heightStatistics } from '../core/heightmap.ts';
import { defaults } from '../core/parameters.ts';
import { Queue } from '../core/queue.ts';
import type { JobOptions } from '../core/scheduler.ts';
import type { ReadOptions } from '../formats/read.ts';
import type { TerrainParameters } from '../map/parameters.ts';
import { Terrain } from '../map/terrain.ts';
import { Camera } from '../view/camera.ts';
import type { OverlayName } from '../view/overlays.ts';
import type { Sight, View } from '../view/view.ts';
import { generate, type World } from '../world/generate.ts';
import { drawPlates } from '../world/plate-picture.ts';
import { completeRecipe, type FullRecipe } from '../world/recipe.ts';
import { Display } from './display.ts';
import { fileTask } from './files.ts';
import { Follower } from './follower.ts';
import { Markers } from './markers.ts';
import { exaggerationOf, type OpenMap } from './open-map.ts';
import { clearErrors, report, tell, withProgress } from './page.ts';
import { RiverTool } from './river-tool.ts';
import { Runner } from './runner.ts';
import { type SaveFormat, saveHeights } from './save.ts';
import { SETTINGS } from './settings.ts';
import { followedBy, sightOf } from './sight.ts';

/** A click for a catchment takes the largest stream within this distance. */
const SNAP_PIXELS = 8;
const OPENING_SEED = 8;

export type Model = 'storm' | 'ages';

/** The app's state, and what a person can do to it. Actions report their own failures. */
export class App {
  map?: OpenMap;
  /** Counts changes to the map. */
  revision = 0;
  /** Shown in the map's place while a world is made. */
  preview?: OpenMap;
  /** The world that Generate makes next. */
  draft: FullRecipe;
  readonly settings = defaults(SETTINGS);
  readonly brush: Brush = defaults(BRUSH_PARAMETERS);
  model: Model = 'storm';
  /** What the pointer does. */
  pointer: 'look' | 'brush' | 'catchment' | 'river' = 'look';
  /** The cell under the pointer. */
  hover?: Point;
  readonly camera = new Camera();
  readonly rivers = new RiverTool(this);
  readonly markers = new Markers(this);
  readonly display: Display;
  readonly runner: Runner;
  readonly follower: Follower;
  /** Told when the controls should show something else. */
  readonly listeners = new Set<() => void>();
  private readonly jobs = new Queue();

  constructor(
    readonly backend: Backend,
    view: View,
  ) {
    this.runner = new Runner(
      (steps, job) => this.run(steps, job),
      () => (this.model === 'ages' ? this.settings.agesStepsPerSecond : this.settings.stepsPerSecond),
      () => this.changed(),
    );
    this.display = new Display(
      view,
      () => this.sight,
      () => this.runner.running,
      () => this.markers.draw(),
    );
    this.follower = new Follower(followedBy(this));
    this.camera.topDown = backend.kind === 'cpu';
    // Sizes that keep the first minute lively on a processor.
    this.draft = completeRecipe({
      seed: OPENING_SEED,
      width: backend.kind === 'cpu' ? 160 : backend.software ? 256 : 1024,
    });
  }

  get brushing(): boolean {
    return this.pointer === 'brush';
  }

  /** A brush that paints a field shows it. */
  get overlay(): OverlayName {
    return this.brushing && isPaintTool(this.brush.tool) && this.brush.tool !== 'mask'
      ? this.brush.tool
      : this.settings.overlay;
  }

  get sight(): Sight | undefined {
    return sightOf(this);
  }

  changed(): void {
    for (const listener of this.listeners) listener();
    this.display.request();
  }

  /** As `changed`, when all of the ground may look different. */
  repaint(): void {
    if (this.sight) this.display.view.invalidate(wholeRect(this.sight.terrain.grid));
    this.follower.follow();
    this.changed();
  }

  /** Ages has no water of its own, so it shows the drainage's. */
  setModel(model: Model): void {
    if (model === this.model) return;
    this.model = model;
    this.settings.rivers = model === 'ages' || this.map?.recipe !== undefined || this.rivers.courses.length > 0;
    this.follower.invalidate();
    if (this.runner.running) {
      void this.runner.pause();
      this.runner.start();
    }
    this.repaint();
  }

  setPointer(pointer: App['pointer'], tool = this.brush.tool): void {
    this.pointer = pointer;
    this.brush.tool = tool;
    this.hover = undefined;
    if (pointer === 'look') this.chooseCatchment(undefined);
    if (pointer === 'river') {
      this.settings.rivers = true;
      this.follower.invalidate();
    }
    this.repaint();
  }

  chooseCatchment(place: Point | undefined): void {
    if (!place && !this.follower.chosen) return;
    this.follower.chosen = place && { place, snapCells: Math.max(1, SNAP_PIXELS / this.camera.pixelsPerUnit) };
    this.follower.invalidate();
  }

  fillRivers(): Promise<void> {
    return this.job('Filling the rivers', async (job) => this.map?.terrain.fillRivers(job));
  }

  /** Makes the draft's world. Previews stand in for the old map meanwhile, and if it is cancelled that comes back. */
  generate(): Promise<void> {
    const recipe = structuredClone(this.draft);
    return this.job('Making a world', async (job) => {
      const { topDown } = this.camera;
      const { natural, exaggeration } = this.settings;
      const name = `${recipe.preset}, seed ${recipe.seed}`;
      const onPreview = async (source: World): Promise<void> => {
        const map = await this.prepare({ name, source }, source.parameters, { signal: job.signal });
        await this.show(map, 'preview', source);
      };
      try {
        const source = await generate(this.backend, recipe, { ...job, sliceMs: this.sliceMs, onPreview });
        const { bayRiverLengthPercent, maxCutPercent } = source.recipe.parameters;
        const plates = drawPlates(source.plan);
        const map = await this.prepare(
          { name, source, plates, recipe: source.recipe },
          { ...source.parameters, bayRiverLengthPercent, maxCutPercent },
          {
            signal: job.signal,
          },
        );
        this.settings.rivers = true;
        await this.show(map, 'map', source);
      } catch (error) {
        const { preview } = this;
        this.preview = undefined;
        // With no map to go back to, the preview stays.
        if (preview && !this.map) await this.show(preview, 'map');
        else if (preview) {
          this.camera.topDown = topDown;
          Object.assign(this.settings, { natural, exaggeration });
          this.frame();
          this.repaint();
          await preview.terrain.destroy();
        }
        throw error;
      }
    });
  }

  async openBiomes(file: File): Promise<void> {
    clearErrors();
    try {
      await this.map?.terrain.setBiomes(readBiomeTable(await file.text()));
      this.settings.natural = true;
      tell(`${file.name} now decides the map’s biomes.`);
      this.repaint();
    } catch (error) {
      report(error);
    }
  }

  open(file: File, options: ReadOptions = {}): Promise<void> {
    return this.job(`Opening ${file.name}`, async (job) => {
      const source = await fileTask('read', { file, options }, job.signal);
      const rangeM = options.rangeM || source.assumed.range ? source.rangeM : undefined;
      const unscaled = rangeM || source.assumed.cellSize || options.cellSizeM ? { file, rangeM } : undefined;
      const map = await this.prepare({ name: file.name, source, unscaled }, {}, job);
      this.settings.rivers = this.model === 'ages';
      await this.show(map, 'map');
      for (const warning of source.warnings) tell(warning);
    });
  }

  save(format: SaveFormat): Promise<void> {
    return this.job('Saving', async ({ signal }) => this.map && saveHeights(this.map, format, signal));
  }

  reset(): Promise<void> {
    return this.job('Resetting', async () =>
      this.map?.terrain.reset(this.map.source.heights, this.map.source.waterways),
    );
  }

  step(): Promise<void> {
    void this.runner.pause();
    return this.jobs.add(() => this.run(1)).catch(report);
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
    this.camera.frame(
      terrain.grid,
      (Math.max(heights.mean || 0, sea ? seaLevelM : -Infinity) * this.settings.exaggeration) /
        meanCellSizeM(terrain.grid),
    );
    this.changed();
  }

  lookAt(place: Point, heightM: number): void {
    if (this.map)
      this.camera.visit(place, (heightM * this.settings.exaggeration) / meanCellSizeM(this.map.terrain.grid));
    this.changed();
  }

  private async run(steps: number, job?: JobOptions): Promise<void> {
    const terrain = this.map?.terrain;
    await (this.model === 'ages' ? terrain?.runAges(steps, job) : terrain?.runStorm(steps, job));
  }

  /** Jobs run one at a time, with the simulation held, since they may replace its map. */
  job(label: string, work: (job: Required<JobOptions>) => Promise<void>): Promise<void> {
    return this.jobs.add(async () => {
      const resume = this.runner.running;
      clearErrors();
      await this.runner.pause();
      await withProgress(label, work).catch(report);
      if (resume) this.runner.start();
      this.changed();
    });
  }

  private get sliceMs(): number {
    return this.backend.software ? 40 : 8;
  }

  private async prepare(
    next: Omit<OpenMap, 'terrain' | 'heights'>,
    parameters: Partial<TerrainParameters>,
    job: JobOptions,
  ): Promise<OpenMap> {
    const old = this.map?.terrain;
    // Defaults follow the map, so only the rain's switch and the biomes carry over.
    const options = {
      parameters: { raining: old?.parameters.raining, ...parameters },
      biomes: old?.biomes,
      sliceMs: this.sliceMs,
      ...job,
    };
    const terrain = await Terrain.create(this.backend, next.source, options);
    return { ...next, terrain, heights: heightStatistics(next.source.heights) };
  }

  /** The old map goes only once the new one stands. */
  private async show(map: OpenMap, as: 'map' | 'preview', world?: World): Promise<void> {
    const { terrain } = map;
    const { grid } = terrain;
    const old = [this.preview, as === 'map' ? this.map : undefined];
    this.preview = undefined;
    this[as] = map;
    this.hover = undefined;
    this.settings.natural = terrain.parameters.climate;
    this.settings.exaggeration = exaggerationOf(terrain);
    if (world) this.camera.topDown ||= world.plan.board.wrap;
    if (as === 'map') {
      terrain.onChange = (rect) => {
        this.revision++;
        this.display.view.invalidate(rect);
        this.display.request();
        this.follower.invalidate();
      };
      this.brush.radiusCells = Math.max(2, Math.round(Math.max(grid.width, grid.height) / 24));
      this.follower.chosen = undefined;
      this.follower.forget();
      terrain.onChange(wholeRect(grid));
    }
    this.frame();
    this.repaint();
    for (const gone of old) await gone?.terrain.destroy();
  }
}

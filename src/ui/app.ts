import { BRUSH_PARAMETERS, type Brush } from '../brushes/stroke.ts';
import type { Backend } from '../core/backend.ts';
import type { Point } from '../core/grid.ts';
import { meanCellSizeM, wholeRect } from '../core/grid.ts';
import { type Heightmap, type HeightStatistics, heightStatistics } from '../core/heightmap.ts';
import { clamp } from '../core/math.ts';
import { defaults } from '../core/parameters.ts';
import { Queue } from '../core/queue.ts';
import type { JobOptions } from '../core/scheduler.ts';
import type { ReadOptions } from '../formats/read.ts';
import type { TerrainParameters } from '../map/parameters.ts';
import { Terrain } from '../map/terrain.ts';
import { Camera } from '../view/camera.ts';
import type { Sight, View } from '../view/view.ts';
import { createLandscape } from '../world/landscape.ts';
import { Display } from './display.ts';
import { download, fileNameOf, fileTask } from './files.ts';
import { clearErrors, report, tell, withProgress } from './page.ts';
import { Runner } from './runner.ts';
import { SETTINGS } from './settings.ts';

/** The map on screen, and where it came from. */
export interface OpenMap {
  readonly name: string;
  readonly terrain: Terrain;
  /** What Reset terrain returns to. */
  readonly source: Heightmap;
  readonly heights: HeightStatistics;
  /** Set when the file left its scale unsaid, so that it can be read again with another. */
  readonly unscaled?: { readonly file: File; readonly rangeM?: readonly [number, number] };
}

/** The app's state, and what a person can do to it. Actions report their own failures. */
export class App {
  map?: OpenMap;
  /** Counts changes to the map. */
  revision = 0;
  seed = '1';
  readonly settings = defaults(SETTINGS);
  readonly brush: Brush = defaults(BRUSH_PARAMETERS);
  /** Whether dragging applies the brush or moves the camera. */
  brushing = false;
  /** The cell under the pointer. */
  hover?: Point;
  readonly camera = new Camera();
  readonly display: Display;
  readonly runner: Runner;
  /** Told when the controls should show something else. */
  readonly listeners = new Set<() => void>();
  private readonly jobs = new Queue();

  constructor(
    readonly backend: Backend,
    view: View,
  ) {
    this.runner = new Runner(
      async (steps, job) => this.map?.terrain.runStorm(steps, job),
      () => this.settings.stepsPerSecond,
      () => this.changed(),
    );
    this.display = new Display(
      view,
      () => this.sight,
      () => this.runner.running,
    );
    this.camera.topDown = backend.kind === 'cpu';
    // Sizes that keep the first minute lively on a processor.
    if (backend.software) this.settings.width = this.settings.height = backend.kind === 'cpu' ? 160 : 256;
  }

  get sight(): Sight | undefined {
    if (!this.map) return undefined;
    const { terrain, heights } = this.map;
    const ring = this.brushing && this.hover ? { centre: this.hover, radiusCells: this.brush.radiusCells } : undefined;
    return { terrain, heights, camera: this.camera, exaggeration: this.settings.exaggeration, ring };
  }

  changed(): void {
    for (const listener of this.listeners) listener();
    this.display.request();
  }

  generate(): Promise<void> {
    const { seed, settings } = this;
    const { width, height } = settings;
    return this.job('Making a landscape', async (job) => {
      const source = await createLandscape(this.backend, { seed, width, height, ...job });
      await this.show({ name: `Seed ${seed}`, source }, { sea: true, seaLevelM: 0 }, job);
    });
  }

  open(file: File, options: ReadOptions = {}): Promise<void> {
    return this.job(`Opening ${file.name}`, async (job) => {
      const source = await fileTask('read', { file, options }, job.signal);
      const rangeM = options.rangeM || source.assumed.range ? source.rangeM : undefined;
      const unscaled = rangeM || source.assumed.cellSize || options.cellSizeM ? { file, rangeM } : undefined;
      await this.show({ name: file.name, source, unscaled }, { sea: false, seaLevelM: 0 }, job);
      for (const warning of source.warnings) tell(warning);
    });
  }

  save(format: 'geoTiff' | 'png'): Promise<void> {
    return this.job('Saving', async ({ signal }) => {
      if (!this.map) return;
      const { terrain, name } = this.map;
      const { grid } = terrain;
      const saved = await fileTask(format, { grid, heights: (await terrain.read('height')).height }, signal);
      const fileName = fileNameOf(name, format === 'png' ? 'png' : 'tif');
      download(fileName, saved.bytes);
      const range =
        'rangeM' in saved ? `, black ${saved.rangeM[0].toFixed(3)} m and white ${saved.rangeM[1].toFixed(3)} m` : '';
      const cell = grid.cellSizeM.map((side) => Number(side.toPrecision(6))).join(' × ');
      tell(`Saved ${fileName}: ${grid.width} × ${grid.height} cells of ${cell} m, north row first${range}.`);
    });
  }

  reset(): Promise<void> {
    return this.job('Resetting', async () => this.map?.terrain.reset(this.map.source.heights));
  }

  step(): Promise<void> {
    void this.runner.pause();
    return this.jobs.add(() => this.map?.terrain.runStorm(1)).catch(report);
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
    if (!this.map) return;
    const { terrain, heights } = this.map;
    this.camera.frame(terrain.grid, ((heights.mean || 0) * this.settings.exaggeration) / meanCellSizeM(terrain.grid));
    this.changed();
  }

  /** Jobs run one at a time, with the simulation held, since they may replace its map. */
  private job(label: string, work: (job: Required<JobOptions>) => Promise<void>): Promise<void> {
    return this.jobs.add(async () => {
      const resume = this.runner.running;
      clearErrors();
      await this.runner.pause();
      await withProgress(label, work).catch(report);
      if (resume) this.runner.start();
      this.changed();
    });
  }

  /** The old map goes only once the new one stands. */
  private async show(
    next: Omit<OpenMap, 'terrain' | 'heights'>,
    sea: Partial<TerrainParameters>,
    job: Required<JobOptions>,
  ): Promise<void> {
    const { grid } = next.source;
    const old = this.map?.terrain;
    // Parameters suit a cell size, so they carry over only to the same one.
    const sameScale = old && meanCellSizeM(old.grid) === meanCellSizeM(grid);
    const parameters = { ...(sameScale ? old.parameters : { raining: old?.parameters.raining }), ...sea };
    const terrain = await Terrain.create(this.backend, next.source, {
      parameters,
      sliceMs: this.backend.software ? 40 : 8,
      ...job,
    });
    terrain.onChange = (rect) => {
      this.revision++;
      this.display.view.invalidate(rect);
      this.display.request();
    };
    const heights = heightStatistics(next.source.heights);
    this.map = { ...next, terrain, heights };
    this.hover = undefined;
    this.brush.radiusCells = Math.max(2, Math.round(Math.max(grid.width, grid.height) / 24));
    // Wide or gentle country is drawn taller, or it would look like a sheet of paper.
    const steepness = (heights.max - heights.min) / (meanCellSizeM(grid) * Math.max(grid.width, grid.height));
    this.settings.exaggeration = Number(clamp(0.06 / (steepness || 1), 1, 200).toPrecision(2));
    terrain.onChange(wholeRect(grid));
    this.frame();
    await old?.destroy();
  }
}

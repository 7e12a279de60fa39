import type { Backend } from '../api/index.ts';
import type { View, ViewState } from '../api/view.ts';
import { wholeRect } from '../core/grid.ts';
import { DrainageUpdater } from './drainage-updater.ts';
import { Inspector } from './hud/inspector.ts';
import { Markers } from './hud/markers.ts';
import { Totals } from './hud/totals.ts';
import { whenChanged } from './observable.ts';
import type { OpenMap } from './open-map.ts';
import { tell } from './page.ts';
import { StepEditor } from './steps/step-editor.ts';
import { StepMarks } from './steps/step-marks.ts';
import { appStateOf } from './storage/app-state.ts';
import { Autosave } from './storage/autosave.ts';
import { lookTool } from './tools/inspect-tools.ts';
import { RiverEditor } from './tools/river-editor.ts';
import type { Tool } from './tools/tool.ts';
import { createTools } from './tools/tools.ts';
import { Undo } from './tools/undo.ts';
import { drainageDelayFactor, drainageRequestOf, groundLookOf, viewStateOf } from './view-state.ts';
import { Workspace } from './workspace.ts';
import { WorldMaker } from './world-maker.ts';

/** The workspace with its services and tools, and the actions that need several of them. */
export class App extends Workspace {
  tool: Tool = lookTool(this);
  readonly drainageUpdater: DrainageUpdater = new DrainageUpdater(
    () => drainageRequestOf(this),
    () => drainageDelayFactor(this),
  );
  readonly worldMaker = new WorldMaker();
  readonly rivers = new RiverEditor(this);
  readonly inspector: Inspector = new Inspector(this);
  readonly steps: StepEditor = new StepEditor(this);
  readonly stepMarks = new StepMarks(this, this.steps);
  readonly markers = new Markers(this, this.inspector, this.rivers, this.stepMarks);
  readonly totals = new Totals(this);
  readonly undo = new Undo(this, this.totals);
  readonly autosave: Autosave = new Autosave(this, () => appStateOf(this));
  readonly tools = createTools(this, this.inspector, this.markers, this.rivers, this.steps, this.stepMarks);

  constructor(backend: Backend, view: View) {
    super(backend, view);
    this.tool = this.tools.look;
    whenChanged(
      () => groundLookOf(this.viewState),
      () => this.redraw(),
    );
    whenChanged(
      () => [this.viewState, this.camera.pose, this.camera.viewport],
      () => this.display.request(),
    );
  }

  get viewState(): ViewState | undefined {
    return viewStateOf(this, () => this.inspector.deepestM);
  }

  /** Whether all that has been asked for is done and drawn. */
  get idle(): boolean {
    return !this.busy && this.drainageUpdater.idle && this.inspector.idle && this.display.idle;
  }

  /** Makes a map the one that is worked on. */
  show(map: OpenMap): void {
    const { terrain } = map;
    const { grid } = terrain;
    this.drainageUpdater.forget();
    Object.assign(this, {
      map,
      window: terrain.stepper.window,
      preview: undefined,
      hover: undefined,
      catchmentAt: undefined,
    });
    terrain.onChange = (rect, stepped) => {
      this.revision++;
      if (!stepped) this.edits++;
      this.autosave.touch(map, rect, stepped);
      this.redraw(rect);
    };
    terrain.undoHistory.onChange = () => void this.edits++;
    this.inspector.restart(grid.height >> 1);
    this.brush.radiusCells = Math.max(2, Math.round(Math.max(grid.width, grid.height) / 24));
    this.tools.stamp.setHeightFor(terrain);
    terrain.onChange(wholeRect(grid));
    this.frame();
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

  /** For cells that look different now: by default, all. */
  private redraw(rect = this.viewState && wholeRect(this.viewState.terrain.grid)): void {
    if (rect) this.display.view.invalidate(rect);
    this.display.request();
  }
}

import { BRUSH_PARAMETERS } from '../../api/editing.ts';
import { nearestCell } from '../../api/maps.ts';
import { pixelOf } from '../../api/view.ts';
import type { CellPoint } from '../../core/grid.ts';
import { clamp } from '../../core/math.ts';
import type { App } from '../app.ts';
import { announce } from '../page.ts';
import { showShortcuts } from './shortcuts.ts';
import { NUMBERED_TOOLS } from './tools.ts';

const SHIFT_CELLS = 5;
/** With Ctrl, this many presses cross the map. */
const LEAPS = 20;
const CAMERA_PIXELS = 40;
/** The camera follows a cursor that leaves the view, until it is this far inside. */
const MARGIN_PIXELS = 30;
/** Anticlockwise from up. */
const ARROWS = ['ArrowUp', 'ArrowLeft', 'ArrowDown', 'ArrowRight'];
const STEPS: readonly CellPoint[] = [
  [0, -1],
  [-1, 0],
  [0, 1],
  [1, 0],
];

function isTyping(target: EventTarget | null): boolean {
  return target instanceof HTMLSelectElement || (target instanceof HTMLInputElement && target.type === 'text');
}

/** Does with keys all that the pointer does on the map. `shortcuts.ts` lists them. */
export class KeyboardInput {
  constructor(
    private readonly app: App,
    private readonly canvas: HTMLCanvasElement,
  ) {
    // On the way down, since the panel keeps its keys to itself.
    addEventListener('keydown', (event) => this.anywhere(event) && event.preventDefault(), { capture: true });
    canvas.addEventListener(
      'keydown',
      (event) => !event.defaultPrevented && this.onMap(event) && event.preventDefault(),
    );
    canvas.addEventListener('focus', () => canvas.matches(':focus-visible') && this.moveTo(this.cursor));
    // After a click on a button, the keys should go to the map and not press it again. A dialog takes the focus itself.
    addEventListener('click', ({ target, detail }) => {
      const button = (target as Element).closest?.('#side .buttons button, #toolbar button');
      if (button && detail > 0 && !/[…?]$/.test(button.textContent ?? '')) canvas.focus();
    });
  }

  private get cursor(): CellPoint {
    const { hover, camera, map } = this.app;
    return nearestCell(map?.terrain.grid ?? { width: 1, height: 1 }, hover ?? camera.toCell(camera.target));
  }

  private anywhere({ key, ctrlKey, metaKey, shiftKey, altKey, target }: KeyboardEvent): boolean {
    if ((isTyping(target) && (target as Element).id !== 'steps') || document.querySelector('dialog[open]'))
      return false;
    const [letter, control] = [key.toLowerCase(), (ctrlKey || metaKey) && !altKey];
    if (control && (letter === 'z' || letter === 'y'))
      void this.app.undo.undoOrRedo(letter === 'y' || shiftKey ? 'redo' : 'undo');
    else if (key === '?') void showShortcuts(this.app.tools);
    else if (letter === 'm' && !control) {
      this.canvas.focus();
      this.moveTo(this.cursor);
    } else return false;
    return true;
  }

  private onMap(event: KeyboardEvent): boolean {
    const { app } = this;
    const { key, shiftKey, ctrlKey, metaKey, altKey } = event;
    if (!app.map || app.preview) return false;
    if (app.tools.walk.press(event)) return true;
    if (ARROWS.includes(key) && !altKey) {
      const { width, height } = app.map.terrain.grid;
      const cells = ctrlKey || metaKey ? Math.ceil(Math.max(width, height) / LEAPS) : shiftKey ? SHIFT_CELLS : 1;
      // Up is the way across the map that lies nearest to up on the screen.
      const [dx, dy] = STEPS[(ARROWS.indexOf(key) + Math.round(app.camera.heading / (Math.PI / 2))) & 3];
      this.moveTo([this.cursor[0] + cells * dx, this.cursor[1] + cells * dy]);
      return true;
    }
    if (key === 'Enter') {
      this.moveTo(this.cursor);
      void app.track(this.use(this.cursor, app.settings.invert !== (ctrlKey || metaKey || altKey)));
      return true;
    }
    // Ctrl and Alt together are how some keyboards type brackets.
    const command = ctrlKey !== altKey || metaKey ? undefined : this.commands()[key.toLowerCase()];
    command?.();
    return command !== undefined;
  }

  private commands(): Readonly<Record<string, (() => unknown) | undefined>> {
    const { app } = this;
    const { camera, runner, brush } = app;
    const zoom = (factor: number) => (): unknown => app.tools.walk.standing || camera.zoom(factor, camera.centre);
    const turn = (dx: number, dy: number) => (): unknown =>
      camera.topDown || camera.orbit(dx * CAMERA_PIXELS, dy * CAMERA_PIXELS);
    const pan = (dx: number, dy: number) => (): void => camera.pan(dx * CAMERA_PIXELS, dy * CAMERA_PIXELS);
    const resize = (way: number) => (): void => {
      const { min, max } = BRUSH_PARAMETERS.radiusCells;
      brush.radiusCells = clamp(Math.round(brush.radiusCells * 1.15 ** way + way / 2), min, max);
      announce(`Radius ${brush.radiusCells} cells`);
    };
    const tools = NUMBERED_TOOLS.map((name, index) => [
      (index + 1) % 10,
      () => {
        app.chooseTool(app.tools[name]);
        announce(app.tool.label);
      },
    ]);
    const views = app.projections;
    return {
      ...Object.fromEntries(tools),
      w: pan(0, 1),
      a: pan(1, 0),
      s: pan(0, -1),
      d: pan(-1, 0),
      q: turn(1, 0),
      e: turn(-1, 0),
      r: turn(0, 0.5),
      f: turn(0, -0.5),
      '+': zoom(0.8),
      '=': zoom(0.8),
      '-': zoom(1.25),
      '[': resize(-1),
      ']': resize(1),
      home: () => app.frame(),
      v: () => app.setProjection(views[(views.indexOf(camera.projection) + 1) % views.length]),
      ' ': () => {
        announce(runner.running ? 'Paused' : 'Running');
        return runner.running ? runner.pause() : app.play();
      },
      '.': () => app.step(),
      escape: () => app.tool.cancel?.(),
      delete: () => (app.tool.remove ? app.tool.remove() : app.rivers.removeSelected()),
      n: () => this.moveTo(app.tool.nextStop?.(this.cursor) ?? this.cursor),
    };
  }

  private moveTo(place: CellPoint): void {
    const { app } = this;
    const { viewState, camera } = app;
    if (!viewState) return;
    const cell = nearestCell(viewState.terrain.grid, place);
    Object.assign(app, { hover: cell, keyboardCursor: true });
    const heightM = app.markers.heightAt(cell);
    const pixel = pixelOf(viewState, cell, heightM);
    const [dx, dy] = pixel.map((at, axis) => {
      const [offset, halfSide] = [at - camera.centre[axis], camera.free[axis] / 2];
      return Math.abs(offset) > halfSide ? Math.sign(offset) * (halfSide - MARGIN_PIXELS) - offset : 0;
    });
    if (Math.hypot(dx, dy) > camera.free[1] / 2) camera.centreOn(cell, app.zOf(heightM));
    else if (dx || dy) camera.pan(dx, dy);
    app.tool.moveCursor?.(cell);
  }

  private async use(cell: CellPoint, invert: boolean): Promise<void> {
    const { tool } = this.app;
    await (tool.enter ? tool.enter(cell, invert) : tool.click?.(cell, invert));
  }
}

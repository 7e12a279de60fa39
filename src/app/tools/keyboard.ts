import type { Point } from '../../core/grid.ts';
import { clamp } from '../../core/math.ts';
import { nearestCell } from '../../engine/probe.ts';
import { BRUSH_PARAMETERS } from '../../landforms/brushes/stroke.ts';
import { distance } from '../../landforms/rivers/line.ts';
import type { Course } from '../../landforms/rivers/waterways.ts';
import { pixelOf } from '../../render/view.ts';
import type { App } from '../app.ts';
import { projectionsOf } from '../hud/toolbar.ts';
import { announce } from '../page.ts';
import { showShortcuts } from './shortcuts.ts';
import { placeWindow } from './storm-window.ts';
import { SCULPT_TOOLS, toolOf } from './tools.ts';

/** Enter is a stroke of this length. */
const PRESS_SECONDS = 0.25;
const SHIFT_CELLS = 5;
/** With Ctrl, this many presses cross the map. */
const LEAPS = 20;
const CAMERA_PIXELS = 40;
/** The camera follows a cursor that leaves the view, until it is this far inside. */
const MARGIN_PIXELS = 30;
const GRAB_PIXELS = 11;
/** Anticlockwise from up. */
const ARROWS = ['ArrowUp', 'ArrowLeft', 'ArrowDown', 'ArrowRight'];
const STEPS: readonly Point[] = [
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
  /** The points so far of a river or a section, and the handle that the cursor carries. */
  private points: Point[] = [];
  private held?: { course: Course; index: number };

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
    let tool = toolOf(app);
    app.listeners.add(() => {
      if (tool !== toolOf(app)) this.drop();
      tool = toolOf(app);
    });
  }

  private get cursor(): Point {
    const { hover, camera, map } = this.app;
    return nearestCell(map?.terrain.grid ?? { width: 1, height: 1 }, hover ?? camera.toCell(camera.target));
  }

  private anywhere({ key, ctrlKey, metaKey, shiftKey, altKey, target }: KeyboardEvent): boolean {
    if (isTyping(target) || document.querySelector('dialog[open]')) return false;
    const [letter, control] = [key.toLowerCase(), (ctrlKey || metaKey) && !altKey];
    if (control && (letter === 'z' || letter === 'y'))
      void this.app.undo.turn(letter === 'y' || shiftKey ? 'redo' : 'undo');
    else if (key === '?') void showShortcuts();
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
    if (command) app.display.respond();
    return command !== undefined;
  }

  private commands(): Readonly<Record<string, (() => unknown) | undefined>> {
    const { app } = this;
    const { camera, runner, brush } = app;
    const zoom = (factor: number) => (): void => camera.zoom(factor, camera.centre);
    const turn = (dx: number, dy: number) => (): unknown =>
      camera.topDown || camera.orbit(dx * CAMERA_PIXELS, dy * CAMERA_PIXELS);
    const pan = (dx: number, dy: number) => (): void => camera.pan(dx * CAMERA_PIXELS, dy * CAMERA_PIXELS);
    const resize = (way: number) => (): void => {
      const { min, max } = BRUSH_PARAMETERS.radiusCells;
      brush.radiusCells = clamp(Math.round(brush.radiusCells * 1.15 ** way + way / 2), min, max);
      announce(`Radius ${brush.radiusCells} cells`);
      app.changed();
    };
    const tools = SCULPT_TOOLS.map(({ pointer, brush, label }, index) => [
      (index + 1) % 10,
      () => {
        app.setPointer(pointer, brush);
        announce(label);
      },
    ]);
    const views = projectionsOf(app);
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
      escape: () => this.drop(),
      delete: () => app.rivers.removeSelected(),
    };
  }

  private moveTo(place: Point): void {
    const { app } = this;
    const { sight, camera } = app;
    if (!sight) return;
    const cell = nearestCell(sight.terrain.grid, place);
    Object.assign(app, { hover: cell, keyed: true });
    const heightM = app.markers.heightAt(cell);
    const pixel = pixelOf(sight, cell, heightM);
    const [dx, dy] = pixel.map((at, axis) => {
      const [offset, room] = [at - camera.centre[axis], camera.free[axis] / 2];
      return Math.abs(offset) > room ? Math.sign(offset) * (room - MARGIN_PIXELS) - offset : 0;
    });
    if (Math.hypot(dx, dy) > camera.free[1] / 2) camera.centreOn(cell, app.zOf(heightM));
    else if (dx || dy) camera.pan(dx, dy);
    if (app.pointer === 'section' && this.points.length > 0) app.inspector.chooseLine(this.points[0], cell);
    app.markers.path = app.pointer === 'river' && this.points.length > 0 ? [...this.points, cell] : [];
    app.inspector.refresh();
    app.display.respond();
  }

  private async use(cell: Point, invert: boolean): Promise<void> {
    const { app } = this;
    if (app.pointer === 'brush') {
      const stroke = { ...app.brush, from: cell, seconds: PRESS_SECONDS, invert };
      await app.map?.terrain.editor.stroke(stroke, { label: toolOf(app).label }, true);
    } else if (app.pointer === 'stamp') await app.stamps.press(cell, invert);
    else if (app.pointer === 'catchment') app.chooseCatchment(cell);
    else if (app.pointer === 'window') await placeWindow(app, cell);
    else if (app.pointer === 'river') await this.river(cell);
    else if (app.pointer === 'section') {
      this.points = this.points.length > 0 ? [] : [cell];
      announce(
        this.points.length > 0 ? 'The line starts here. Move to its end, and press Enter.' : 'The line ends here.',
      );
    }
  }

  private async river(cell: Point): Promise<void> {
    const { app, points, held } = this;
    const { rivers, camera } = app;
    if (held || `${points.at(-1)}` === `${cell}`) {
      this.drop();
      if (!held) return rivers.add(points);
      return rivers.move(
        held.course,
        held.course.handles.map(([x, y], index): Point => (index === held.index ? cell : [x, y])),
      );
    }
    const near = ([x, y]: readonly number[]): boolean =>
      distance([x, y], cell) < Math.max(GRAB_PIXELS / camera.pixelsPerUnit, 1);
    const course = points.length === 0 ? rivers.courses.find(({ handles }) => handles.some(near)) : undefined;
    this.held = course && { course, index: course.handles.findIndex(near) };
    rivers.selected = course;
    points.push(cell);
    announce(
      course
        ? 'You hold a handle. Enter puts it down, and Delete removes its river.'
        : `Point ${points.length}. Enter again here ends the river.`,
    );
    this.moveTo(cell);
  }

  private drop(): void {
    this.points = [];
    this.held = undefined;
    this.app.markers.path = [];
  }
}

import type { Point } from '../core/grid.ts';
import type { Pixel } from '../view/camera.ts';
import type { App } from './app.ts';
import { nextFrame, report } from './page.ts';
import { RiverGesture } from './river-gesture.ts';

/** A click is a stroke of this length. */
const CLICK_SECONDS = 0.06;
/** A press that moves no further than this is a click. */
const CLICK_PIXELS = 4;
/** After a stall, the brush does not make up for more than this. */
const MAX_DAB_SECONDS = 0.5;

/** The pointer's path with the button down, as far as the brush has yet to follow it. */
interface Trail {
  readonly pixels: Pixel[];
  readonly startedAt: number;
  readonly invert: boolean;
  endedAt?: number;
}

/** Turns mouse, pen and touch on the canvas into camera moves and brush strokes. */
export class PointerInput {
  private readonly down = new Map<number, Pixel>();
  private action?: 'orbit' | 'pan' | 'paint' | 'river';
  private gesture?: RiverGesture;
  private trail?: Trail;
  private pressedAt?: Pixel;
  private over?: Pixel;
  private hovering = false;

  constructor(
    private readonly app: App,
    canvas: HTMLCanvasElement,
  ) {
    canvas.addEventListener('pointerdown', (event) => {
      canvas.setPointerCapture(event.pointerId);
      this.press(event);
    });
    canvas.addEventListener('pointermove', (event) => this.move(event));
    for (const type of ['pointerup', 'pointercancel'] as const)
      canvas.addEventListener(type, (event) => this.release(event));
    canvas.addEventListener('pointerleave', () => this.hoverAt(undefined));
    canvas.addEventListener('contextmenu', (event) => event.preventDefault());
    canvas.addEventListener('wheel', (event) => this.wheel(event), { passive: false });
  }

  private press(event: PointerEvent): void {
    const pixel: Pixel = [event.offsetX, event.offsetY];
    this.down.set(event.pointerId, pixel);
    this.pressedAt = event.button === 0 && this.down.size === 1 ? pixel : undefined;
    this.endTrail();
    if (this.down.size > 1 || event.button === 1 || event.shiftKey) this.action = 'pan';
    else if (event.button === 0 && this.app.pointer === 'river') this.action = 'river';
    else this.action = event.button === 0 && this.app.brushing ? 'paint' : 'orbit';
    this.gesture?.cancel();
    this.gesture = this.action === 'river' ? new RiverGesture(this.app, pixel, (at) => this.cellAt(at)) : undefined;
    if (this.action !== 'paint') return;
    this.trail = {
      pixels: [pixel],
      startedAt: performance.now(),
      invert: this.app.settings.invert !== (event.ctrlKey || event.altKey),
    };
    void this.paint(this.trail).catch(report);
  }

  private move(event: PointerEvent): void {
    const pixel: Pixel = [event.offsetX, event.offsetY];
    const last = this.down.get(event.pointerId);
    if (!last) {
      this.hoverAt(pixel);
      return;
    }
    this.down.set(event.pointerId, pixel);
    const { camera, display } = this.app;
    const [dx, dy] = [pixel[0] - last[0], pixel[1] - last[1]];
    if (this.action === 'river') {
      this.gesture?.move(pixel);
      return;
    }
    if (this.action === 'paint') this.trail?.pixels.push(pixel);
    else if (this.action === 'orbit') camera.orbit(dx, dy);
    else camera.pan(dx / this.down.size, dy / this.down.size);
    const other = [...this.down].find(([id]) => id !== event.pointerId)?.[1];
    if (other) {
      const apart = ([x, y]: Pixel): number => Math.max(Math.hypot(x - other[0], y - other[1]), 1);
      camera.zoom(apart(last) / apart(pixel), [(pixel[0] + other[0]) / 2, (pixel[1] + other[1]) / 2]);
    }
    display.respond();
  }

  private release(event: PointerEvent): void {
    this.down.delete(event.pointerId);
    this.endTrail();
    if (event.type === 'pointerup') void this.gesture?.end().catch(report);
    else this.gesture?.cancel();
    this.gesture = undefined;
    if (this.action === 'pan') void this.focus().catch(report);
    const { pressedAt, app } = this;
    const clicked = pressedAt && Math.hypot(event.offsetX - pressedAt[0], event.offsetY - pressedAt[1]) <= CLICK_PIXELS;
    if (clicked && app.pointer === 'catchment')
      void this.cellAt(pressedAt).then((cell) => app.chooseCatchment(cell), report);
  }

  private wheel(event: WheelEvent): void {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 33);
    this.app.camera.zoom(Math.exp(pixels * 0.0012), [event.offsetX, event.offsetY]);
    this.app.display.respond();
    void this.focus().catch(report);
  }

  /** Puts the camera's target on the ground, so that orbiting turns about it and zooming stops short of it. */
  private async focus(): Promise<void> {
    const { sight, camera, display } = this.app;
    if (!sight || camera.topDown) return;
    const eye = `${camera.eye}`;
    const hit = await display.view.pick(sight, camera.centre);
    if (hit && `${camera.eye}` === eye) camera.focusAt(hit.distance);
  }

  private endTrail(): void {
    if (this.trail) this.trail.endedAt = performance.now();
    this.trail = undefined;
  }

  private async cellAt(pixel: Pixel | undefined): Promise<Point | undefined> {
    const { sight, display } = this.app;
    return sight && pixel && !this.app.preview ? (await display.view.pick(sight, pixel))?.cell : undefined;
  }

  private hoverAt(pixel: Pixel | undefined): void {
    this.over = pixel;
    this.app.markers.hover(pixel);
    if (this.hovering || !this.app.brushing) return;
    this.hovering = true;
    const follow = async (): Promise<void> => {
      let asked: Pixel | undefined;
      do {
        asked = this.over;
        this.app.hover = await this.cellAt(asked);
        this.app.display.respond();
      } while (asked !== this.over);
    };
    void follow()
      .catch(report)
      .finally(() => {
        this.hovering = false;
      });
  }

  /** Dabs along the trail, sharing the time that has passed, so a slow device draws the same stroke in fewer pieces. */
  private async paint(trail: Trail): Promise<void> {
    const { app } = this;
    const terrain = app.map?.terrain;
    let time = trail.startedAt - 1000 * CLICK_SECONDS;
    let from: Point | undefined;
    for (let last = false; !last; await nextFrame()) {
      last = trail.endedAt !== undefined;
      const now = trail.endedAt ?? performance.now();
      const pixels = trail.pixels
        .splice(0)
        .filter((_, index, all) => (all.length - 1 - index) % Math.ceil(all.length / 6) === 0);
      // A brush that is held still stays on its cell, even as the ground rises to meet the pointer.
      const cells = pixels.length > 0 ? await Promise.all(pixels.map((pixel) => this.cellAt(pixel))) : [from];
      const seconds = Math.min(Math.max(now - time, 0) / 1000, MAX_DAB_SECONDS) / cells.length;
      time = now;
      if (!terrain || terrain !== app.map?.terrain) return;
      const dabs = cells.map((to) => {
        const start = from ?? to;
        from = to;
        return start && terrain.brush({ ...app.brush, from: start, to, seconds, invert: trail.invert });
      });
      app.hover = from;
      app.display.respond();
      await Promise.all(dabs);
    }
  }
}

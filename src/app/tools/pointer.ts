import type { Point } from '../../core/grid.ts';
import type { Pixel } from '../../render/camera.ts';
import type { App } from '../app.ts';
import { Latest } from '../latest.ts';
import { report } from '../page.ts';
import { RiverGesture } from './river-gesture.ts';
import { placeWindow } from './storm-window.ts';
import { Stroking, sampleOf } from './stroking.ts';

/** A press that moves no further than this is a click. */
const CLICK_PIXELS = 4;

/** Turns mouse, pen and touch on the canvas into camera moves and the use of tools. */
export class PointerInput {
  private readonly down = new Map<number, Pixel>();
  private action?: 'orbit' | 'pan' | 'paint' | 'river' | 'section';
  private gesture?: RiverGesture;
  private stroking?: Stroking;
  private pressedAt?: Pixel;
  private over?: Pixel;
  private lineEnds: Pixel[] = [];
  private readonly hovering = new Latest(() => this.hover());
  private readonly lining = new Latest(() => this.line());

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
    // A finger leaves as it lifts, and its reading should stay.
    canvas.addEventListener(
      'pointerleave',
      (event) => app.keyed || event.pointerType === 'touch' || this.hoverAt(undefined),
    );
    canvas.addEventListener('contextmenu', (event) => event.preventDefault());
    canvas.addEventListener('wheel', (event) => this.wheel(event), { passive: false });
  }

  private press(event: PointerEvent): void {
    const { app } = this;
    const { pixel } = sampleOf(event);
    this.down.set(event.pointerId, pixel);
    this.pressedAt = event.button === 0 && this.down.size === 1 ? pixel : undefined;
    this.stroking?.end(event.timeStamp);
    this.gesture?.cancel();
    if (this.down.size > 1 || event.button === 1 || event.shiftKey) this.action = 'pan';
    else if (event.button !== 0) this.action = 'orbit';
    else if (app.pointer === 'river' || app.pointer === 'section') this.action = app.pointer;
    else this.action = app.brushing && app.brush.tool !== 'spring' ? 'paint' : 'orbit';
    const cellAt = (at: Pixel): Promise<Point | undefined> => this.cellAt(at);
    this.gesture = this.action === 'river' ? new RiverGesture(app, pixel, cellAt) : undefined;
    this.stroking =
      this.action === 'paint' ? new Stroking(app, sampleOf(event), this.inverts(event), cellAt) : undefined;
    if (this.stroking) void app.track(this.stroking.done);
    else this.hoverAt(pixel);
    app.keyed = false;
  }

  private move(event: PointerEvent): void {
    const { pixel } = sampleOf(event);
    const last = this.down.get(event.pointerId);
    if (!last) {
      this.hoverAt(pixel);
      return;
    }
    this.down.set(event.pointerId, pixel);
    const { camera, display } = this.app;
    const [dx, dy] = [pixel[0] - last[0], pixel[1] - last[1]];
    if (this.action === 'river') this.gesture?.move(pixel);
    else if (this.action === 'section' && this.pressedAt) {
      this.lineEnds = [this.pressedAt, pixel];
      this.lining.request();
    } else if (this.action === 'paint')
      for (const each of event.getCoalescedEvents?.() ?? [event]) this.stroking?.add(sampleOf(each));
    else if (this.action === 'orbit') camera.orbit(dx, dy);
    else camera.pan(dx / this.down.size, dy / this.down.size);
    const other = [...this.down].find(([id]) => id !== event.pointerId)?.[1];
    if (other) {
      const apart = ([x, y]: Pixel): number => Math.max(Math.hypot(x - other[0], y - other[1]), 1);
      camera.zoom(apart(last) / apart(pixel), [(pixel[0] + other[0]) / 2, (pixel[1] + other[1]) / 2]);
    }
    if (this.action === 'orbit' || this.action === 'pan') display.respond();
  }

  private release(event: PointerEvent): void {
    const { pressedAt, app } = this;
    this.down.delete(event.pointerId);
    this.stroking?.end(event.timeStamp);
    if (event.type !== 'pointerup') this.gesture?.cancel();
    else if (this.gesture) void app.track(this.gesture.end());
    this.gesture = undefined;
    if (this.action === 'pan') void this.focus().catch(report);
    const clicked = pressedAt && Math.hypot(event.offsetX - pressedAt[0], event.offsetY - pressedAt[1]) <= CLICK_PIXELS;
    if (clicked && event.type === 'pointerup' && this.action === 'orbit')
      void app.track(this.click(pressedAt, this.inverts(event)));
  }

  private inverts({ ctrlKey, altKey }: PointerEvent): boolean {
    return this.app.settings.invert !== (ctrlKey || altKey);
  }

  private async click(pixel: Pixel, invert: boolean): Promise<void> {
    const { app } = this;
    const cell = await this.cellAt(pixel);
    if (app.pointer === 'catchment') app.chooseCatchment(cell);
    else if (cell && app.pointer === 'window') await placeWindow(app, cell);
    else if (cell && app.pointer === 'stamp') await app.stamps.press(cell, invert);
    else if (cell && app.brushing)
      await app.map?.terrain.editor.stroke({ ...app.brush, from: cell, seconds: 0, invert }, { label: 'Spring' }, true);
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

  private async cellAt(pixel: Pixel | undefined): Promise<Point | undefined> {
    const { sight, display } = this.app;
    return sight && pixel && !this.app.preview ? (await display.view.pick(sight, pixel))?.cell : undefined;
  }

  private hoverAt(pixel: Pixel | undefined): void {
    this.over = pixel;
    this.app.keyed = false;
    this.app.markers.hover(pixel);
    this.hovering.request();
  }

  private async hover(): Promise<void> {
    const { app } = this;
    const cell = await this.cellAt(this.over);
    if (app.keyed) return;
    app.hover = cell;
    app.inspector.refresh();
    if (app.brushing || app.pointer === 'stamp') app.display.respond();
    else app.markers.draw();
  }

  private async line(): Promise<void> {
    const [from, to] = await Promise.all(this.lineEnds.map((pixel) => this.cellAt(pixel)));
    if (from && to) this.app.inspector.chooseLine(from, to);
  }
}

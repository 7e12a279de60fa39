import type { Pixel } from '../../api/view.ts';
import type { CellPoint } from '../../core/grid.ts';
import type { App } from '../app.ts';
import { CoalescedTask } from '../coalesced-task.ts';
import { report } from '../page.ts';
import type { Gesture, PointerSample } from './tool.ts';

/** A press that moves no further than this is a click. */
const CLICK_PIXELS = 4;
const WALK_SECONDS_A_PIXEL = 0.01;

function sampleOf({ offsetX, offsetY, timeStamp, pointerType, pressure }: PointerEvent): PointerSample {
  return { pixel: [offsetX, offsetY], timeMs: timeStamp, force: pointerType === 'pen' ? 2 * pressure : 1 };
}

/** Turns mouse, pen and touch on the canvas into camera moves and the use of tools. */
export class PointerInput {
  private readonly down = new Map<number, Pixel>();
  /** What a drag does when no tool has taken it. */
  private cameraMove?: 'orbit' | 'pan';
  private gesture?: Gesture;
  private pressedAt?: Pixel;
  private over?: Pixel;
  private readonly hovering = new CoalescedTask(() => this.hover());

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
      (event) => app.keyboardCursor || event.pointerType === 'touch' || this.hoverAt(undefined),
    );
    canvas.addEventListener('contextmenu', (event) => event.preventDefault());
    canvas.addEventListener('wheel', (event) => this.wheel(event), { passive: false });
    // Anywhere on the page, since a slider in the panel changes the picture too.
    const options = { capture: true, passive: true };
    for (const type of ['wheel', 'keydown']) addEventListener(type, () => app.display.noteInput(), options);
    const moves = ({ buttons, target }: PointerEvent): boolean =>
      buttons !== 0 || (target === canvas && app.tool.hasRing !== undefined);
    addEventListener('pointermove', (event) => moves(event) && app.display.noteInput(), options);
  }

  private press(event: PointerEvent): void {
    const { app } = this;
    const { pixel } = sampleOf(event);
    this.down.set(event.pointerId, pixel);
    this.pressedAt = event.button === 0 && this.down.size === 1 ? pixel : undefined;
    this.gesture?.cancel(event.timeStamp);
    const pans = this.down.size > 1 || event.button === 1 || event.shiftKey;
    const forTool = !pans && event.button === 0;
    this.gesture = forTool ? app.tool.drag?.(sampleOf(event), this.inverts(event), (at) => this.cellAt(at)) : undefined;
    this.cameraMove = pans ? 'pan' : this.gesture ? undefined : 'orbit';
    if (!this.gesture?.movesCursor) this.hoverAt(pixel);
    app.keyboardCursor = false;
  }

  private move(event: PointerEvent): void {
    const { pixel } = sampleOf(event);
    const last = this.down.get(event.pointerId);
    if (!last) {
      this.hoverAt(pixel);
      return;
    }
    this.down.set(event.pointerId, pixel);
    const { camera } = this.app;
    const [dx, dy] = [pixel[0] - last[0], pixel[1] - last[1]];
    this.gesture?.move(sampleOf(event), (event.getCoalescedEvents?.() ?? [event]).map(sampleOf));
    const { walk } = this.app.tools;
    if (this.cameraMove === 'orbit') camera.orbit(dx, dy);
    else if (this.cameraMove === 'pan' && walk.standing) walk.nudge([-dx, dy, 0, 0], WALK_SECONDS_A_PIXEL);
    else if (this.cameraMove === 'pan') camera.pan(dx / this.down.size, dy / this.down.size);
    const other = [...this.down].find(([id]) => id !== event.pointerId)?.[1];
    if (other && !walk.standing) {
      const apart = ([x, y]: Pixel): number => Math.max(Math.hypot(x - other[0], y - other[1]), 1);
      camera.zoom(apart(last) / apart(pixel), [(pixel[0] + other[0]) / 2, (pixel[1] + other[1]) / 2]);
    }
  }

  private release(event: PointerEvent): void {
    const { pressedAt, app } = this;
    this.down.delete(event.pointerId);
    this.gesture?.[event.type === 'pointerup' ? 'end' : 'cancel'](event.timeStamp);
    this.gesture = undefined;
    if (this.cameraMove === 'pan') void this.focus().catch(report);
    const clicked = pressedAt && Math.hypot(event.offsetX - pressedAt[0], event.offsetY - pressedAt[1]) <= CLICK_PIXELS;
    if (clicked && event.type === 'pointerup' && this.cameraMove === 'orbit')
      void app.track(this.click(pressedAt, this.inverts(event)));
  }

  private inverts({ ctrlKey, altKey }: PointerEvent): boolean {
    return this.app.settings.invert !== (ctrlKey || altKey);
  }

  private async click(pixel: Pixel, invert: boolean): Promise<void> {
    const { tool } = this.app;
    const cell = await this.cellAt(pixel);
    await (cell ? tool.click?.(cell, invert) : tool.clickOffMap?.());
  }

  private wheel(event: WheelEvent): void {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 33);
    const { walk } = this.app.tools;
    if (walk.standing) walk.nudge([0, -pixels, 0, 0], WALK_SECONDS_A_PIXEL);
    else this.app.camera.zoom(Math.exp(pixels * 0.0012), [event.offsetX, event.offsetY]);
    void this.focus().catch(report);
  }

  /** Puts the camera's target on the ground, so that orbiting turns about it and zooming stops short of it. */
  private async focus(): Promise<void> {
    const { viewState, camera, display } = this.app;
    if (!viewState || camera.topDown || camera.clearance !== undefined) return;
    const eye = `${camera.eye}`;
    const hit = await display.view.pick(viewState, camera.centre);
    if (hit && `${camera.eye}` === eye) camera.focusAt(hit.distance);
  }

  private async cellAt(pixel: Pixel | undefined): Promise<CellPoint | undefined> {
    const { viewState, display } = this.app;
    return viewState && pixel && !this.app.preview ? (await display.view.pick(viewState, pixel))?.cell : undefined;
  }

  private hoverAt(pixel: Pixel | undefined): void {
    this.over = pixel;
    this.app.keyboardCursor = false;
    this.app.markers.pointer = pixel;
    this.hovering.request();
  }

  private async hover(): Promise<void> {
    const { app } = this;
    const cell = await this.cellAt(this.over);
    if (app.keyboardCursor) return;
    app.hover = cell;
  }
}

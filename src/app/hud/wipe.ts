import { clamp } from '../../core/math.ts';
import type { App } from '../app.ts';
import { watch } from '../observable.ts';
import { byId } from '../page.ts';

/** The line between before and after, which can be dragged. */
export function mountWipe(app: App): void {
  const line = byId('wipe');
  line.onpointerdown = (event) => line.setPointerCapture(event.pointerId);
  line.onpointermove = (event) => {
    if (!line.hasPointerCapture(event.pointerId)) return;
    app.settings.wipePercent = clamp(Math.round((1000 * event.clientX) / app.camera.free[0]) / 10, 0, 100);
  };
  watch(() => {
    const wipe = app.viewState?.wipe;
    line.hidden = wipe === undefined;
    const { viewport, free } = app.camera;
    Object.assign(line.style, { left: `${wipe ?? 0}px`, top: `${viewport.coveredAbove}px`, height: `${free[1]}px` });
  });
}

import type { App } from '../app.ts';
import { byId, sleep } from '../page.ts';

/** The canvas beside the panel, once the frames have stopped improving. */
export async function pictureOfView(app: App, signal: AbortSignal): Promise<ImageBitmap> {
  if (!app.keyboardCursor) app.hover = undefined;
  app.display.request();
  do {
    await sleep(15);
    signal.throwIfAborted();
  } while (!app.display.idle || !app.drainageUpdater.idle);
  const canvas = byId<HTMLCanvasElement>('map');
  const { free, viewport } = app.camera;
  // Drawn directly, a WebGPU canvas is blank once its frame has been shown.
  const whole = await new Promise<Blob | null>((resolve) => canvas.toBlob(resolve));
  if (!whole) throw new Error('The browser could not make a picture of the view. Make the window smaller.');
  return createImageBitmap(
    whole,
    0,
    0,
    Math.max(1, Math.round((canvas.width * free[0]) / viewport.width)),
    canvas.height,
  );
}

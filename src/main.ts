import { CpuBackend } from './cpu/backend.ts';
import { requestGpuBackend } from './gpu/device.ts';
import { STORM_PASSES } from './storm/storm.ts';
import { followAddress } from './ui/address.ts';
import { App } from './ui/app.ts';
import { listenForFiles } from './ui/files/files.ts';
import { openFiles } from './ui/files/import-router.ts';
import { greet, keepLayout } from './ui/hud/layout.ts';
import { keepLegend } from './ui/hud/legend.ts';
import { keepReadout } from './ui/hud/readout.ts';
import { keepSection } from './ui/hud/section-plot.ts';
import { createToolbar } from './ui/hud/toolbar.ts';
import { keepTotals } from './ui/hud/totals-plot.ts';
import { keepWipe } from './ui/hud/wipe.ts';
import { viewOn } from './ui/keeping/recovery.ts';
import { watchRoom } from './ui/keeping/room.ts';
import { byId, nextFrame, report, tell } from './ui/page.ts';
import { createPanel } from './ui/panel/panel.ts';
import { KeyboardInput } from './ui/tools/keyboard.ts';
import { PointerInput } from './ui/tools/pointer.ts';
import { CanvasView } from './view/canvas-view.ts';

function howToGetWebGpu(): string {
  const remedy = window.isSecureContext
    ? 'Use a current Chrome or Edge, and turn on “Use graphics acceleration” in its settings. On Linux, also enable ' +
      'chrome://flags/#enable-unsafe-webgpu and #enable-vulkan.'
    : 'It needs a secure page: open this one over https or on localhost.';
  return `WebGPU is not available, so Thalweg is running a small map on the CPU, seen from above. ${remedy}`;
}

/** Says what the page is waiting for, until there is a picture or nothing more to wait for. */
async function showStarting(app: App, opened: Promise<unknown>): Promise<void> {
  let opening = true;
  void opened
    .catch(() => undefined)
    .then(() => {
      opening = false;
    });
  while (app.display.frames === 0 && (opening || !app.idle)) {
    const text = app.sight ? 'Drawing the first picture…' : 'Preparing the map…';
    if (byId('starting-label').textContent !== text) byId('starting-label').textContent = text;
    await nextFrame();
  }
  byId('starting').hidden = true;
}

async function start(): Promise<void> {
  const canvas = byId<HTMLCanvasElement>('map');
  byId('starting-label').textContent = 'Compiling shaders…';
  const gpu = await requestGpuBackend(navigator.gpu).catch(() => undefined);
  const backend = gpu ?? new CpuBackend();
  const view = gpu ? await viewOn(gpu) : new CanvasView(backend, canvas);
  const app = new App(backend, view);
  if (gpu) app.recovery.watch(gpu);
  else tell(howToGetWebGpu(), 'lasting');
  watchRoom(app);
  // For the browser's console, and for tests.
  Object.assign(window, { thalweg: app });

  createToolbar(app);
  keepSection(app);
  keepTotals(app);
  keepLayout(app, createPanel(app));
  keepLegend(app);
  keepWipe(app);
  new PointerInput(app, canvas);
  new KeyboardInput(app, canvas);
  listenForFiles((files) => void openFiles(app, files).catch(report));
  void keepReadout(app).catch(report);
  app.autosave.start();

  const opened = followAddress(app);
  // Every map needs these, so they compile while the first is made. A fault in one shows then.
  for (const [pass] of STORM_PASSES) backend.prepare(pass).catch(() => undefined);
  void showStarting(app, opened);
  // A lesson waits for its question to be answered, and a map that was kept stays as it was left.
  if (!(await opened)) return;
  app.autosave.excuseRain();
  app.runner.start();
  greet();
}

start().catch((error) => {
  byId('starting').hidden = true;
  report(error);
});

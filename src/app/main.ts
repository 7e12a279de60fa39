import { CpuBackend, requestGpuBackend } from '../api/backends.ts';
import { loadZipWriter } from '../api/formats.ts';
import { CanvasView } from '../api/view.ts';
import { followAddress } from './address.ts';
import { App } from './app.ts';
import { listenForFiles } from './files/files.ts';
import { openFiles } from './files/import-router.ts';
import { mountCursorReadout } from './hud/cursor-readout.ts';
import { greet, mountLayout } from './hud/layout.ts';
import { mountLegend } from './hud/legend.ts';
import { mountReadout } from './hud/readout.ts';
import { mountSection } from './hud/section-plot.ts';
import { createToolbar } from './hud/toolbar.ts';
import { mountTotals } from './hud/totals-plot.ts';
import { mountWipe } from './hud/wipe.ts';
import { byId, nextFrame, report, tell } from './page.ts';
import { createPanel } from './panel/panel.ts';
import { watchMemory } from './storage/memory-watch.ts';
import { Recovery, viewOn } from './storage/recovery.ts';
import { KeyboardInput } from './tools/keyboard.ts';
import { PointerInput } from './tools/pointer.ts';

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
    const text = app.viewState ? 'Drawing the first picture…' : 'Preparing the map…';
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
  if (gpu) new Recovery(app).watch(gpu);
  else tell(howToGetWebGpu(), 'lasting');
  app.worldMaker.start();
  watchMemory(app);
  // For the browser's console, and for tests.
  Object.assign(window, { thalweg: app });

  createToolbar(app);
  mountSection(app);
  mountTotals(app);
  mountLayout(app, createPanel(app));
  mountLegend(app);
  mountWipe(app);
  mountCursorReadout(app, app.inspector);
  app.markers.start();
  new PointerInput(app, canvas);
  new KeyboardInput(app, canvas);
  listenForFiles((files) => void openFiles(app, files).catch(report));
  void mountReadout(app).catch(report);
  app.autosave.start();

  const opened = followAddress(app);
  // Every map needs these, so they compile while the first is made. A fault in one shows then.
  for (const pass of app.process.passes) backend.prepare(pass).catch(() => undefined);
  void showStarting(app, opened);
  // Saving a project must not need the network later.
  void opened.then(loadZipWriter).catch(() => undefined);
  // A lesson waits for its question to be answered, and a map that was kept stays as it was left.
  if (!(await opened)) return;
  app.autosave.excuseRain();
  app.runner.startUnlessPaused();
  greet();
}

start().catch((error) => {
  byId('starting').hidden = true;
  report(error);
});

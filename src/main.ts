import { CpuBackend } from './cpu/backend.ts';
import { requestGpuBackend } from './gpu/device.ts';
import { followAddress } from './ui/address.ts';
import { App } from './ui/app.ts';
import { listenForFiles } from './ui/files.ts';
import { openFiles } from './ui/import-router.ts';
import { KeyboardInput } from './ui/keyboard.ts';
import { greet, keepLayout } from './ui/layout.ts';
import { keepLegend } from './ui/legend.ts';
import { byId, report, tell } from './ui/page.ts';
import { createPanel } from './ui/panel.ts';
import { PointerInput } from './ui/pointer.ts';
import { keepReadout } from './ui/readout.ts';
import { keepSection } from './ui/section-plot.ts';
import { createToolbar } from './ui/toolbar.ts';
import { keepTotals } from './ui/totals-plot.ts';
import { keepWipe } from './ui/wipe.ts';
import { CanvasView } from './view/canvas-view.ts';
import { GpuView } from './view/gpu-view.ts';
import { canvasScreen } from './view/screen.ts';

function howToGetWebGpu(): string {
  const remedy = window.isSecureContext
    ? 'Use a current Chrome or Edge, and turn on “Use graphics acceleration” in its settings. On Linux, also enable ' +
      'chrome://flags/#enable-unsafe-webgpu and #enable-vulkan.'
    : 'It needs a secure page: open this one over https or on localhost.';
  return `WebGPU is not available, so Thalweg is running a small map on the CPU, seen from above. ${remedy}`;
}

async function start(): Promise<void> {
  const canvas = byId<HTMLCanvasElement>('map');
  const gpu = await requestGpuBackend(navigator.gpu).catch(() => undefined);
  const backend = gpu ?? new CpuBackend();
  const view = gpu ? await GpuView.create(gpu, canvasScreen(gpu.device, canvas)) : new CanvasView(backend, canvas);
  const app = new App(backend, view);
  if (!gpu) tell(howToGetWebGpu(), 'lasting');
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

  // A lesson waits for its question to be answered, and a map that was kept stays as it was left.
  if (!(await followAddress(app))) return;
  app.runner.start();
  greet();
}

start().catch(report);

import { CpuBackend } from './cpu/backend.ts';
import { requestGpuBackend } from './gpu/device.ts';
import { followAddress } from './ui/address.ts';
import { App } from './ui/app.ts';
import { listenForFiles } from './ui/files.ts';
import { keepLegend } from './ui/legend.ts';
import { byId, report, tell } from './ui/page.ts';
import { createPanel } from './ui/panel.ts';
import { PointerInput } from './ui/pointer.ts';
import { keepReadout } from './ui/readout.ts';
import { CanvasView } from './view/canvas-view.ts';
import { GpuView } from './view/gpu-view.ts';

/** Below this width the panel starts folded, and lies over the map. */
const NARROW_PIXELS = 700;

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
  const app = new App(backend, gpu ? await GpuView.create(gpu, canvas) : new CanvasView(backend, canvas));
  if (!gpu) tell(howToGetWebGpu(), 'lasting');
  // For the browser's console, and for tests.
  Object.assign(window, { thalweg: app });

  const panel = createPanel(app);
  if (innerWidth < NARROW_PIXELS) panel.close();
  const resize = (): void => {
    const covered = innerWidth < NARROW_PIXELS ? 0 : innerWidth - byId('side').offsetLeft;
    app.camera.viewport = { width: Math.max(innerWidth, 1), height: Math.max(innerHeight, 1), covered };
    app.display.respond();
  };
  window.addEventListener('resize', resize);
  resize();
  keepLegend(app);
  new PointerInput(app, canvas);
  listenForFiles((file) => void (/\.json$/i.test(file.name) ? app.openBiomes(file) : app.open(file)));

  await followAddress(app);
  app.runner.start();
  await keepReadout(app);
}

start().catch(report);

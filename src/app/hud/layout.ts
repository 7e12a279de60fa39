/** Fits the camera to the part of the window that the controls leave free. */
import type GUI from 'lil-gui';
import type { App } from '../app.ts';
import { byId } from '../page.ts';

/** Below this width the panel starts folded, and lies at the foot of the window. */
const NARROW_PIXELS = 700;
const VISITED = 'thalweg.visited';

export function mountLayout(app: App, panel: GUI): void {
  if (innerWidth < NARROW_PIXELS) panel.close();
  const refit = (): void => {
    const { fitted } = app;
    const narrow = innerWidth < NARROW_PIXELS;
    const covered = narrow ? 0 : innerWidth - byId('side').offsetLeft;
    const coveredAbove = byId('top').getBoundingClientRect().bottom;
    const foot = Math.min(byId('strip').getBoundingClientRect().top, narrow ? byId('side').offsetTop : Infinity);
    const coveredBelow = Math.min(innerHeight - foot, 0.6 * innerHeight);
    const viewport = {
      width: Math.max(innerWidth, 1),
      height: Math.max(innerHeight, 1),
      covered,
      coveredAbove,
      coveredBelow,
    };
    if (JSON.stringify(viewport) === JSON.stringify(app.camera.viewport)) return;
    app.camera.viewport = viewport;
    if (fitted) app.frame();
    app.display.noteInput();
  };
  const observer = new ResizeObserver(refit);
  for (const id of ['map', 'drawer', 'strip', 'hud', 'side']) observer.observe(byId(id));
  refit();
}

/** The first visit's hint, until the person does something. */
export function greet(): void {
  try {
    if (localStorage.getItem(VISITED)) return;
    localStorage.setItem(VISITED, 'yes');
  } catch {
    // Where nothing may be stored, every visit is a first.
  }
  const hint = byId('welcome');
  hint.hidden = false;
  for (const type of ['pointerup', 'keyup'])
    addEventListener(type, () => Object.assign(hint, { hidden: true }), { once: true, capture: true });
}

/** Storm in a part of the map, for a device that is too slow or too small for all of it. */
import type GUI from 'lil-gui';
import type { Point, Rect } from '../../core/grid.ts';
import { clamp, mix } from '../../core/math.ts';
import type { App } from '../app.ts';
import { announce } from '../page.ts';
import { bindTo, type Controls } from '../panel/controls.ts';
import { toolButton } from '../panel/sculpt.ts';
import { SETTINGS } from '../settings.ts';
import { WINDOW_TOOL } from './tools.ts';

const POINTS_A_SIDE = 48;

export function windowOf({ map, model }: App): Rect | undefined {
  return model === 'storm' ? map?.terrain.state.storm.window : undefined;
}

/** With no centre, Storm has the whole map again. */
export async function placeWindow(app: App, centre: Point | undefined): Promise<void> {
  if (!app.map) return;
  const { grid, running } = app.map.terrain;
  const [[x, width], [y, height]] = [grid.width, grid.height].map((side, axis) => {
    const cells = Math.min(app.settings.windowCells, side);
    return [clamp(Math.round((centre?.[axis] ?? 0) - cells / 2), 0, side - cells), cells];
  });
  await running.confine(centre && { x, y, width, height });
  if (centre) app.setModel('storm');
  announce(
    windowOf(app) ? `Storm runs in ${width} by ${height} cells, from ${x}, ${y}.` : 'Storm runs on the whole map.',
  );
  app.changed();
}

/** Once round its rim. */
export function outlineOf({ x, y, width, height }: Rect): Point[] {
  const [east, south] = [x + width - 1, y + height - 1];
  const [xs, ys] = [
    [x, east, east, x, x, x],
    [y, y, south, south, y, y],
  ];
  return Array.from({ length: 4 * POINTS_A_SIDE + 1 }, (_, index): Point => {
    const [side, share] = [Math.floor(index / POINTS_A_SIDE), (index / POINTS_A_SIDE) % 1];
    return [mix(xs[side], xs[side + 1], share), mix(ys[side], ys[side + 1], share)];
  });
}

export function addWindow(app: App, controls: Controls, folder: GUI): void {
  const tool = toolButton(app, WINDOW_TOOL);
  const choose = (): unknown => {
    const { width = 0, height = 0 } = app.map?.terrain.grid ?? {};
    // A window as large as the map would be none.
    if (app.settings.windowCells >= Math.max(width, height))
      app.settings.windowCells = Math.max(Math.max(width, height) >> 1, SETTINGS.windowCells.min);
    return tool.press();
  };
  const row = controls.buttons(folder, [
    { ...tool, press: choose },
    {
      label: 'All of the map',
      help: 'Lets Storm run everywhere again.',
      press: () => app.track(placeWindow(app, undefined)),
      pressed: () => !windowOf(app),
    },
  ]);
  const resize = (): void => {
    const rect = windowOf(app);
    if (rect) void app.track(placeWindow(app, [rect.x + rect.width / 2, rect.y + rect.height / 2]));
  };
  const size = controls.parameter(
    folder,
    'windowCells',
    SETTINGS.windowCells,
    bindTo(app.settings, 'windowCells', resize),
  );
  controls.onRefresh(() => {
    row.hidden = app.model !== 'storm';
    size.show(app.model === 'storm');
  });
}

/** What the app's state asks of the view, and of the drainage that follows the ground. */
import { pick } from '../domain/parameters.ts';
import { RIVER_PARAMETERS } from '../landforms/rivers/parameters.ts';
import { showsDrainage } from '../render/overlays.ts';
import type { Sight } from '../render/view.ts';
import type { App } from './app.ts';
import type { Followed } from './follower.ts';
import { windowOf } from './tools/storm-window.ts';

/** A ring of this size marks a catchment's mouth. */
const MOUTH_PIXELS = 7;
/** Storm moves the rivers far more slowly than Ages, so they are followed less often. */
const REST_WHILE_RUNNING = { storm: 12, ages: 2, simple: 12 };
const SHADE_ELEVATION_DEG = 40;

export function sightOf(app: App): Sight | undefined {
  const shown = app.preview ?? app.map;
  if (!shown) return undefined;
  const { terrain, heights, plates, source } = shown;
  const { camera, overlay, hover, settings, model } = app;
  const { exaggeration, natural, sites } = settings;
  const { chart, riverMap } = app.preview ? { chart: undefined, riverMap: undefined } : app.follower;
  const mouth = chart?.catchment && { centre: chart.catchment.mouth, radiusCells: MOUTH_PIXELS / camera.pixelsPerUnit };
  const ringed = (app.brushing && (app.brush.tool !== 'spring' || settings.invert)) || app.pointer === 'stamp';
  const ring = ringed && hover ? { centre: hover, radiusCells: app.brush.radiusCells } : mouth;
  // Only the present's rivers are known, and on one side of a wipe they would look like a change.
  const rivers = settings.rivers && overlay !== 'drainage' && !settings.wipe;
  return {
    terrain,
    heights,
    camera,
    model,
    exaggeration,
    overlay,
    natural,
    plates,
    chart,
    rivers,
    riverMap,
    sites,
    ring,
    opened: source.heights,
    sun: camera.topDown
      ? { azimuthDeg: settings.shadeAzimuthDeg, elevationDeg: SHADE_ELEVATION_DEG }
      : { azimuthDeg: settings.sunAzimuthDeg, elevationDeg: settings.sunElevationDeg },
    seconds: app.runner.seconds,
    contours: settings.contours && camera.projection === 'map',
    deepestM: settings.relativeDepth ? app.inspector.deepestM : undefined,
    wipe: settings.wipe && !app.preview ? (camera.free[0] * settings.wipePercent) / 100 : undefined,
  };
}

export function followedBy(app: App): Followed {
  const { settings } = app;
  return {
    terrain() {
      const shown = settings.rivers || settings.natural || showsDrainage(app.overlay) || app.overlay === 'rainfall';
      return shown || app.follower.chosen || app.pointer === 'inspect' ? app.map?.terrain : undefined;
    },
    soaked: () => settings.natural || app.overlay === 'biomes',
    counted: () => app.pointer === 'inspect',
    rivers({ parameters, waterways }) {
      const own = { ...pick(RIVER_PARAMETERS, parameters), ...(settings.sites ? {} : { sites: 0 }) };
      return settings.rivers
        ? { waterways, parameters: own, bays: app.pointer === 'river', forDisplay: true }
        : undefined;
    },
    rest: () => (!app.runner.running ? 0 : windowOf(app) ? Infinity : REST_WHILE_RUNNING[app.model]),
    onChart: () => app.repaint(),
  };
}

/** What the app's state asks of the view, and of the drainage that follows the ground. */
import { pick } from '../core/parameters.ts';
import { RIVER_PARAMETERS } from '../rivers/parameters.ts';
import { showsDrainage } from '../view/overlays.ts';
import type { Sight } from '../view/view.ts';
import type { App } from './app.ts';
import type { Followed } from './follower.ts';

/** A ring of this size marks a catchment's mouth. */
const MOUTH_PIXELS = 7;
/** Storm moves the rivers far more slowly than Ages, so they are followed less often. */
const REST_WHILE_RUNNING = { storm: 12, ages: 2 };

export function sightOf(app: App): Sight | undefined {
  const shown = app.preview ?? app.map;
  if (!shown) return undefined;
  const { terrain, heights, plates } = shown;
  const { camera, overlay, hover } = app;
  const { exaggeration, natural, sites } = app.settings;
  const { chart, riverMap } = app.preview ? { chart: undefined, riverMap: undefined } : app.follower;
  const mouth = chart?.catchment && { centre: chart.catchment.mouth, radiusCells: MOUTH_PIXELS / camera.pixelsPerUnit };
  const ring = app.brushing && hover ? { centre: hover, radiusCells: app.brush.radiusCells } : mouth;
  const rivers = app.settings.rivers && overlay !== 'drainage';
  return { terrain, heights, camera, exaggeration, overlay, natural, plates, chart, rivers, riverMap, sites, ring };
}

export function followedBy(app: App): Followed {
  const { settings } = app;
  return {
    terrain() {
      const shown = settings.rivers || settings.natural || showsDrainage(app.overlay) || app.overlay === 'rainfall';
      return shown || app.follower.chosen ? app.map?.terrain : undefined;
    },
    soaked: () => settings.natural || app.overlay === 'biomes',
    rivers({ parameters, waterways }) {
      const own = { ...pick(RIVER_PARAMETERS, parameters), ...(settings.sites ? {} : { sites: 0 }) };
      return settings.rivers ? { waterways, parameters: own, bays: app.pointer === 'river' } : undefined;
    },
    rest: () => (app.runner.running ? REST_WHILE_RUNNING[app.model] : 0),
    onChart: () => app.repaint(),
  };
}

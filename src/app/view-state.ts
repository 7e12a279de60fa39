/** What the app's state asks of the view, and of the drainage that follows the ground. */
import { pick } from '../domain/parameters.ts';
import { RIVER_PARAMETERS } from '../landforms/rivers/parameters.ts';
import { showsDrainage } from '../render/overlays.ts';
import type { ViewState } from '../render/view.ts';
import type { DrainageRequest } from './drainage-updater.ts';
import { windowOf } from './tools/storm-window.ts';
import type { Workspace } from './workspace.ts';

/** A ring of this size marks a catchment's mouth. */
const MOUTH_PIXELS = 7;
/** Storm moves the rivers far more slowly than Ages, so they are followed less often. */
const REST_WHILE_RUNNING = { storm: 12, ages: 2, simple: 12 };
const SHADE_ELEVATION_DEG = 40;

export function viewStateOf(workspace: Workspace, deepestM: number | undefined): ViewState | undefined {
  const shown = workspace.preview ?? workspace.map;
  if (!shown) return undefined;
  const { terrain, heights, plates, source } = shown;
  const { camera, overlay, hover, settings, model } = workspace;
  const { exaggeration, natural, sites } = settings;
  const { drainageTextures, riverMap } = workspace.preview
    ? { drainageTextures: undefined, riverMap: undefined }
    : workspace.drainageUpdater;
  const mouth = drainageTextures?.catchment && {
    centre: drainageTextures.catchment.mouth,
    radiusCells: MOUTH_PIXELS / camera.pixelsPerUnit,
  };
  const ring =
    workspace.tool.hasRing?.() && hover ? { centre: hover, radiusCells: workspace.brush.radiusCells } : mouth;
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
    drainageTextures,
    rivers,
    riverMap,
    sites,
    ring,
    opened: source.heights,
    sun: camera.topDown
      ? { azimuthDeg: settings.shadeAzimuthDeg, elevationDeg: SHADE_ELEVATION_DEG }
      : { azimuthDeg: settings.sunAzimuthDeg, elevationDeg: settings.sunElevationDeg },
    seconds: workspace.runner.seconds,
    contours: settings.contours && camera.projection === 'map',
    deepestM: settings.relativeDepth ? deepestM : undefined,
    wipe: settings.wipe && !workspace.preview ? (camera.free[0] * settings.wipePercent) / 100 : undefined,
  };
}

export function drainageRequestOf(workspace: Workspace): DrainageRequest {
  const { settings } = workspace;
  return {
    terrain() {
      const shown =
        settings.rivers || settings.natural || showsDrainage(workspace.overlay) || workspace.overlay === 'rainfall';
      return shown || workspace.drainageUpdater.chosen || workspace.tool.needsCellDetails
        ? workspace.map?.terrain
        : undefined;
    },
    soaked: () => settings.natural || workspace.overlay === 'biomes',
    counted: () => workspace.tool.needsCellDetails === true,
    rivers({ parameters, waterways }) {
      const own = { ...pick(RIVER_PARAMETERS, parameters), ...(settings.sites ? {} : { sites: 0 }) };
      return settings.rivers
        ? { waterways, parameters: own, bays: workspace.tool.marksRivers, forDisplay: true }
        : undefined;
    },
    rest: () => (!workspace.runner.running ? 0 : windowOf(workspace) ? Infinity : REST_WHILE_RUNNING[workspace.model]),
    onUpdate: () => workspace.repaint(),
  };
}

import { COVER_FULL_M, type CoverLayer } from '../cartography/ground-cover.ts';
import { shadeMap } from '../cartography/shaded-map.ts';
import { latitudesOf } from '../climate/temperature.ts';
import type { Backend } from '../compute/backend.ts';
import { withWinds } from '../domain/paint.ts';
import { shoalM } from '../drainage/parameters.ts';
import { readFlows } from '../processes/fields.ts';
import type { Pixel } from './camera.ts';
import { contourPath } from './canvas-contours.ts';
import { habitatsOf, strokeRivers, tint } from './canvas-layers.ts';
import { contourM, deepWaterM, landOf } from './intervals.ts';
import { needsOnlyHeights, overlayOf, showsLakes } from './overlays.ts';
import { type Hit, pickFromAbove, type View, type ViewState } from './view.ts';

/** The top-down map on a 2D canvas, for browsers with no WebGPU. */
export class CanvasView implements View {
  private readonly picture = document.createElement('canvas');
  private readonly pictureBefore = document.createElement('canvas');
  private contours?: Path2D;
  private stale = true;
  private look = '';

  constructor(
    private readonly backend: Backend,
    private readonly canvas: HTMLCanvasElement,
  ) {}

  invalidate(): void {
    this.stale = true;
  }

  async draw(look: () => ViewState): Promise<boolean> {
    const viewState = look();
    const { camera, ring } = viewState;
    const { grid } = viewState.terrain;
    const wanted = `${[viewState.overlay, overlayOf(viewState).span, viewState.wipe === undefined, viewState.contours && contourM(viewState)]}`;
    if (this.stale || wanted !== this.look) await this.paint(viewState);
    this.look = wanted;

    const [width, height] = [camera.viewport.width, camera.viewport.height].map((side) =>
      Math.ceil(side * devicePixelRatio),
    );
    Object.assign(this.canvas, { width, height });
    const context = this.canvas.getContext('2d');
    if (!context) throw new Error('This browser cannot draw on a canvas.');
    const zoom = camera.pixelsPerUnit;
    const [scaleX, scaleY] = [camera.cellScale[0] * zoom, -camera.cellScale[1] * zoom];
    const [left, top] = [camera.centre[0] - camera.target[0] * zoom, camera.centre[1] + camera.target[1] * zoom];
    context.scale(devicePixelRatio, devicePixelRatio);
    context.imageSmoothingQuality = 'high';
    context.save();
    context.transform(scaleX, 0, 0, scaleY, left, top);
    context.drawImage(this.picture, -0.5, -0.5);
    if (this.contours && viewState.wipe === undefined)
      Object.assign(context, { strokeStyle: '#4a301880', lineWidth: 0.8 / zoom }).stroke(this.contours);
    if (viewState.rivers) strokeRivers(context, viewState);
    if (viewState.wipe !== undefined) {
      context.beginPath();
      context.rect(-1, -1, Math.max((viewState.wipe - left) / scaleX + 1, 0), grid.height + 2);
      context.clip();
      context.drawImage(this.pictureBefore, -0.5, -0.5);
    }
    context.restore();
    if (ring) {
      context.beginPath();
      context.arc(
        left + ring.centre[0] * scaleX,
        top + ring.centre[1] * scaleY,
        ring.radiusCells * zoom,
        0,
        2 * Math.PI,
      );
      for (const [strokeStyle, lineWidth] of [
        ['#0008', 4],
        ['#ffd23f', 2],
      ]) {
        Object.assign(context, { strokeStyle, lineWidth }).stroke();
      }
    }
    return false;
  }

  async pick(viewState: ViewState, pixel: Pixel): Promise<Hit | undefined> {
    return pickFromAbove(viewState, pixel);
  }

  private async paint(viewState: ViewState): Promise<void> {
    const { terrain, drainageTextures } = viewState;
    const { grid, parameters } = terrain;
    this.stale = false;
    const paint = withWinds(terrain.state.painting.texels, drainageTextures?.winds);
    const [mask, { axisFlow, diagonalFlow }, marks, depths, map] = await Promise.all([
      this.backend.read(terrain.fields.mask),
      readFlows(this.backend, terrain.fields),
      drainageTextures && this.backend.read(drainageTextures.marks),
      drainageTextures && this.backend.read(drainageTextures.depths),
      terrain.read('height', 'water', 'sediment'),
    ]);
    const coverOf = async (name: CoverLayer): Promise<Float32Array | undefined> =>
      terrain.state.layers[name] &&
      (await terrain.read(name))[name].map((ownM) => 255 * Math.min(ownM / COVER_FULL_M[name], 1));
    const covers = { ice: await coverOf('ice'), debris: await coverOf('debris') };
    const habitats = habitatsOf(viewState, paint, map.height, depths);
    const look = {
      natural: viewState.natural,
      exaggeration: viewState.exaggeration,
      biomes: terrain.biomes,
      cartography: terrain.cartography,
      latitudes: latitudesOf(grid, parameters),
      seaLevelM: parameters.sea ? parameters.seaLevelM : undefined,
      wrap: parameters.edges === 'wrapped',
    };
    const lakes = showsLakes(viewState) ? depths?.map((depthM) => depthM - shoalM(terrain.scale.reliefM)) : undefined;
    const show = (picture: HTMLCanvasElement, own: ViewState, layers: typeof map): void => {
      // Simple's rain leaves a film on every slope, which should not hide the streams.
      const water = viewState.process.teaching
        ? layers.water.map((depth) => depth / (2 + 6000 * parameters.rainPerTick))
        : layers.water;
      const pixels = shadeMap(
        grid,
        {
          ...layers,
          ...(own === viewState && covers),
          water,
          habitats,
          deepM: deepWaterM(viewState),
          lakes: own === viewState ? lakes : undefined,
        },
        look,
      );
      const drawn = (depthM: number, index: number): number =>
        own === viewState && lakes && lakes[index] > 0 ? Infinity : depthM;
      const wet = own.overlay === 'height' ? { water: water.map(drawn) } : {};
      tint(pixels, own, {
        ...layers,
        ...wet,
        paint,
        mask,
        axisFlow,
        diagonalFlow,
        width: grid.width,
        habitats,
        marks,
        depths,
      });
      Object.assign(picture, { width: grid.width, height: grid.height });
      picture.getContext('2d')?.putImageData(new ImageData(pixels, grid.width), 0, 0);
    };
    show(this.picture, viewState, map);
    this.contours = viewState.contours
      ? contourPath(
          { grid, heights: map.height },
          contourM(viewState),
          parameters.sea ? landOf(viewState)[0] : -Infinity,
        )
      : undefined;
    if (viewState.wipe === undefined) return;
    const [dry, overlay] = [
      new Float32Array(map.water.length),
      needsOnlyHeights(viewState.overlay) ? viewState.overlay : 'none',
    ];
    show(
      this.pictureBefore,
      { ...viewState, overlay, drainageTextures: undefined },
      { height: viewState.opened, water: dry, sediment: dry },
    );
  }
}

import { lookupOf } from '../climate/biomes.ts';
import type { Backend } from '../core/backend.ts';
import { shoalM } from '../drainage/parameters.ts';
import { shadeMap } from '../map/picture.ts';
import type { Pixel } from './camera.ts';
import { habitatsOf, strokeRivers, tint } from './canvas-layers.ts';
import { fitCanvas, type Hit, pickFromAbove, type Sight, type View } from './view.ts';

/** The top-down map on a 2D canvas, for browsers with no WebGPU. */
export class CanvasView implements View {
  private readonly picture = document.createElement('canvas');
  private stale = true;

  constructor(
    private readonly backend: Backend,
    private readonly canvas: HTMLCanvasElement,
  ) {}

  invalidate(): void {
    this.stale = true;
  }

  async draw(look: () => Sight): Promise<boolean> {
    const sight = look();
    const { terrain, camera, ring } = sight;
    const { grid } = terrain;
    if (this.stale) await this.paint(sight);

    fitCanvas(this.canvas, camera, devicePixelRatio);
    const context = this.canvas.getContext('2d');
    if (!context) throw new Error('This browser cannot draw on a canvas.');
    const zoom = camera.pixelsPerUnit;
    const [scaleX, scaleY] = [camera.cellScale[0] * zoom, -camera.cellScale[1] * zoom];
    const [left, top] = [camera.centre[0] - camera.target[0] * zoom, camera.centre[1] + camera.target[1] * zoom];
    context.reset();
    context.scale(devicePixelRatio, devicePixelRatio);
    context.imageSmoothingQuality = 'high';
    context.drawImage(this.picture, left - scaleX / 2, top - scaleY / 2, grid.width * scaleX, grid.height * scaleY);
    if (sight.rivers) {
      context.save();
      context.transform(scaleX, 0, 0, scaleY, left, top);
      strokeRivers(context, sight);
      context.restore();
    }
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

  async pick(sight: Sight, pixel: Pixel): Promise<Hit | undefined> {
    return pickFromAbove(sight, pixel);
  }

  private async paint(sight: Sight): Promise<void> {
    const { terrain, chart } = sight;
    const { grid, parameters } = terrain;
    this.stale = false;
    const [paint, marks, depths, map] = await Promise.all([
      this.backend.read(terrain.fields.paint),
      chart && this.backend.read(chart.marks),
      chart && this.backend.read(chart.depths),
      terrain.read('height', 'water', 'sediment'),
    ]);
    const habitats = habitatsOf(sight, paint, map.height, depths);
    const nature = sight.natural ? { habitats, lookup: lookupOf(terrain.biomes) } : undefined;
    if (sight.rivers && depths)
      map.water = map.water.map((own, index) => Math.max(own, depths[index] - shoalM(sight.terrain.scale.reliefM)));
    const pixels = shadeMap(grid, { ...map, nature }, parameters.sea ? parameters.seaLevelM : undefined);
    tint(pixels, sight, { paint, habitats, marks, depths });
    Object.assign(this.picture, { width: grid.width, height: grid.height });
    this.picture.getContext('2d')?.putImageData(new ImageData(pixels, grid.width), 0, 0);
  }
}

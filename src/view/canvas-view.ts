import { shadeMap } from '../map/picture.ts';
import type { Pixel } from './camera.ts';
import { fitCanvas, type Hit, pickFromAbove, type Sight, type View } from './view.ts';

/** The top-down map on a 2D canvas, for browsers with no WebGPU. */
export class CanvasView implements View {
  private readonly picture = document.createElement('canvas');
  private stale = true;

  constructor(private readonly canvas: HTMLCanvasElement) {}

  invalidate(): void {
    this.stale = true;
  }

  async draw({ terrain, camera, ring }: Sight): Promise<boolean> {
    const { grid } = terrain;
    if (this.stale) {
      this.stale = false;
      const { sea, seaLevelM } = terrain.parameters;
      const pixels = shadeMap(grid, await terrain.read('height', 'water', 'sediment'), sea ? seaLevelM : undefined);
      Object.assign(this.picture, { width: grid.width, height: grid.height });
      this.picture.getContext('2d')?.putImageData(new ImageData(pixels, grid.width), 0, 0);
    }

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
    if (ring) {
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
}

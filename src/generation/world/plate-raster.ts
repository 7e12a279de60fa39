/** A raster for the plates overlay. Each byte is a plate's id, a type of boundary, or part of an arrow of motion. */
import { vec3d } from 'wgpu-matrix';
import type { Size } from '../../core/grid.ts';
import { clamp } from '../../core/math.ts';
import { columnOn } from '../../core/raster.ts';
import { axesAt } from '../tectonics/plate-grid.ts';
import { velocity } from '../tectonics/plates.ts';
import type { WorldPlan } from './plan.ts';

export const PLATE_CODES = { convergent: 252, divergent: 253, transform: 254, arrow: 255 } as const;
/** Pixels to a cell of the plate grid. */
const ZOOM = 4;
const ARROW_SPACING_CELLS = 22;
/** The cells that an arrow of speed 1 is long. */
const ARROW_CELLS = 13;
const SLIDING_BELOW = 0.15;

export interface PlateRaster extends Size {
  readonly codes: Uint8Array<ArrayBuffer>;
}

export function drawPlates({ plateGrid, plates, edges }: WorldPlan): PlateRaster {
  const [width, height] = [ZOOM * plateGrid.width, ZOOM * plateGrid.height];
  const codes = new Uint8Array(width * height).map(
    (_, i) => plates.ids[Math.floor(i / width / ZOOM) * plateGrid.width + Math.floor((i % width) / ZOOM)],
  );
  const dot = (x: number, y: number, radius: number, code: number): void => {
    const [centreX, centreY] = [ZOOM * (x + 0.5), ZOOM * (y + 0.5)];
    for (let row = Math.max(Math.floor(centreY - radius), 0); row < Math.min(centreY + radius, height); row++) {
      for (let column = Math.floor(centreX - radius); column < centreX + radius; column++) {
        if (Math.hypot(column + 0.5 - centreX, row + 0.5 - centreY) > radius) continue;
        codes[row * width + columnOn({ width, height, wrap: plateGrid.wrap }, column)] = code;
      }
    }
  };
  const line = (x: number, y: number, angle: number, length: number): void => {
    for (let along = 0; along <= length; along += 0.2)
      dot(x + along * Math.cos(angle), y - along * Math.sin(angle), 2.2, PLATE_CODES.arrow);
  };
  for (const { at, closing } of edges) {
    const [x, y] = plateGrid.locate(at);
    dot(
      x + 0.25,
      y + 0.25,
      4.5,
      Math.abs(closing) < SLIDING_BELOW
        ? PLATE_CODES.transform
        : closing > 0
          ? PLATE_CODES.convergent
          : PLATE_CODES.divergent,
    );
  }
  for (let y = ARROW_SPACING_CELLS / 2; y < plateGrid.height; y += ARROW_SPACING_CELLS) {
    for (let x = ARROW_SPACING_CELLS / 2; x < plateGrid.width - ARROW_CELLS / 2; x += ARROW_SPACING_CELLS) {
      const point = plateGrid.points[y * plateGrid.width + x];
      const motion = velocity(plates, plates.ids[y * plateGrid.width + x], point);
      const { east, north } = axesAt(point);
      const angle = Math.atan2(vec3d.dot(motion, north), vec3d.dot(motion, east) / plateGrid.rowWidth(y));
      const length = ARROW_CELLS * clamp(vec3d.length(motion), 0, 1.3);
      if (length < 2) continue;
      const [tipX, tipY] = [x + (length / 2) * Math.cos(angle), y - (length / 2) * Math.sin(angle)];
      for (const turn of [-0.5, 0, 0.5])
        line(tipX, tipY, angle + Math.PI + turn, turn ? Math.min(3, length / 2) : length);
    }
  }
  return { width, height, codes };
}

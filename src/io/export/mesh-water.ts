/** The sea, the lakes and the rivers as surfaces that meet a simplified ground. Places are in cells, and heights in metres. */
import { COVER_SHIFT, COVERS } from '../../climate/habitat.ts';
import { type Grid, meanCellSizeM, type Size } from '../../core/grid.ts';
import type { Heightmap } from '../../core/heightmap.ts';
import { clamp } from '../../core/math.ts';
import type { River } from '../../landforms/rivers/river-map.ts';
import type { Triangulation } from './mesh-simplify.ts';
import type { ExportSource } from './source.ts';
import { surfaceOf } from './water-surface.ts';

/** Triangles are found by squares of so many cells a side. */
const BLOCK = 16;
/** On a larger map, lakes are made of squares of several cells, and rivers have fewer points. */
const FINEST_SIDE = 2048;
/** A river lies at least this far above the ground's mesh, or the two would flicker. */
const LEAST_DEPTH_M = 0.15;

/** Three numbers a vertex: its column, its row and its height. Triangles run counter-clockwise from above. */
export interface WaterMesh {
  readonly name: string;
  readonly vertices: number[];
  readonly indices: number[];
}

function strideOf({ width, height }: Size): number {
  return Math.ceil(Math.max(width, height) / FINEST_SIDE);
}

function addRectangle(
  { vertices, indices }: WaterMesh,
  [west, north, east, south]: readonly number[],
  levelM: number,
): void {
  const first = vertices.length / 3;
  vertices.push(west, north, levelM, west, south, levelM, east, south, levelM, east, north, levelM);
  indices.push(first, first + 1, first + 2, first, first + 2, first + 3);
}

export function seaOf({ width, height }: Size, levelM: number): WaterMesh {
  const mesh = { name: 'Sea', vertices: [], indices: [] };
  addRectangle(mesh, [0, 0, width - 1, height - 1], levelM);
  return mesh;
}

/** Each reaches a cell into its banks, so the ground itself draws the shore. */
export async function lakesOf(source: ExportSource): Promise<WaterMesh> {
  const [{ width, height }, stride] = [source.grid, strideOf(source.grid)];
  const [habitats, levels] = [await source.habitats(), await source.lakeLevels()];
  const levelAt = (x: number, y: number): number => {
    const cell = Math.min(y, height - 1) * width + Math.min(x, width - 1);
    return habitats[cell] >>> COVER_SHIFT === COVERS.LAKE ? levels[cell] : Infinity;
  };
  const mesh = { name: 'Lakes', vertices: [], indices: [] };
  for (let y = 0; y < height - 1; y += stride) {
    const south = Math.min(y + stride, height - 1);
    for (let x = 0, west = 0, before = Infinity; x < width - 1 + stride; x += stride) {
      const levelM =
        x < width - 1
          ? Math.min(levelAt(x, y), levelAt(x + stride, y), levelAt(x, south), levelAt(x + stride, south))
          : Infinity;
      if (levelM === before) continue;
      if (before < Infinity) addRectangle(mesh, [west, y, Math.min(x, width - 1), south], before);
      [west, before] = [x, levelM];
    }
  }
  source.release?.();
  return mesh;
}

/** The height of the mesh itself, or NaN off it. */
function meshHeights(
  { grid, heights }: Heightmap,
  { cells, indices }: Triangulation,
): (x: number, y: number) => number {
  const across = Math.ceil(grid.width / BLOCK);
  const blocks: number[][] = Array.from({ length: across * Math.ceil(grid.height / BLOCK) }, () => []);
  const cornersOf = (first: number): number[][] =>
    [0, 1].map((axis) => [0, 1, 2].map((corner) => cells[2 * indices[first + corner] + axis]));
  for (let first = 0; first < indices.length; first += 3) {
    const [xs, ys] = cornersOf(first).map((own) => own.map((cell) => Math.floor(cell / BLOCK)));
    for (let row = Math.min(...ys); row <= Math.max(...ys); row++)
      for (let column = Math.min(...xs); column <= Math.max(...xs); column++) blocks[row * across + column].push(first);
  }
  return (x, y) => {
    for (const first of blocks[Math.floor(y / BLOCK) * across + Math.floor(x / BLOCK)]) {
      let [sum, total] = [0, 0];
      for (let corner = 0; corner < 3 && total >= 0; corner++) {
        const own = 2 * indices[first + corner];
        const a = 2 * indices[first + ((corner + 1) % 3)];
        const b = 2 * indices[first + ((corner + 2) % 3)];
        const area = (cells[b] - x) * (cells[a + 1] - y) - (cells[a] - x) * (cells[b + 1] - y);
        sum += area * heights[cells[own + 1] * grid.width + cells[own]];
        total = area < -1e-6 ? -1 : total + area;
      }
      if (total > 0) return sum / total;
    }
    return NaN;
  };
}

function onMap({ width, height }: Grid, x: number, y: number): [number, number] {
  return [clamp(x, 0, width - 1), clamp(y, 0, height - 1)];
}

/** Ribbons of their true width, level across. Where the mesh has lost a river's bed, the river lies on the mesh. */
export function riversOf(map: Heightmap, ground: Triangulation, rivers: readonly River[]): WaterMesh {
  const { grid } = map;
  const [heightAt, stride, cellM] = [meshHeights(map, ground), strideOf(grid), meanCellSizeM(grid)];
  const mesh: WaterMesh = { name: 'Rivers', vertices: [], indices: [] };
  for (const whole of rivers.flatMap((river) => surfaceOf(grid, river))) {
    const line = whole.filter((_, index) => index % stride === 0 || index === whole.length - 1);
    for (const [index, { x, y, levelM, widthM, depthM }] of line.entries()) {
      const [before, after] = [line[index - 1] ?? line[index], line[index + 1] ?? line[index]];
      const reach = widthM / 2 / cellM / (Math.hypot(after.x - before.x, after.y - before.y) || 1);
      const [east, south] = [reach * (after.y - before.y), reach * (before.x - after.x)];
      const bedM = heightAt(...onMap(grid, x, y));
      const heightM =
        index < line.length - 1 || levelM < bedM
          ? bedM + Math.max(Math.min(levelM - bedM, depthM), LEAST_DEPTH_M) || levelM
          : levelM;
      const first = mesh.vertices.length / 3 - 2;
      mesh.vertices.push(...onMap(grid, x + east, y + south), heightM, ...onMap(grid, x - east, y - south), heightM);
      if (index > 0) mesh.indices.push(first, first + 1, first + 3, first, first + 3, first + 2);
    }
  }
  return mesh;
}

import { habitatCode } from '../../src/climate/habitat.ts';
import { heightStatistics } from '../../src/core/heightmap.ts';
import { fractal } from '../../src/core/noise.ts';
import { scaleOf } from '../../src/domain/map-parameters.ts';
import { sourceSettings } from '../../src/io/export/masks.ts';

export function mapOf(width, height, heightAt, cellSizeM = [10, 10]) {
  const heights = new Float32Array(width * height).map((_, i) => heightAt(i % width, Math.floor(i / width)));
  return { grid: { width, height, cellSizeM }, heights };
}

export const hills = (x, y) => 120 * fractal(x / 14, y / 14, 4, 0.5, 7);

export const habitat = (temperatureC, cover = 4) => habitatCode(temperatureC, 800) | (cover << 20);

/** A source whose layers are functions of a column and a row. `fetched` lists those that were asked for. */
export function sourceOf({ grid, heights }, { parameters = {}, look = { exaggeration: 1 }, ...layers } = {}) {
  const scale = scaleOf(grid, heightStatistics(heights), parameters);
  const source = { grid, settings: sourceSettings({ grid, scale, parameters }, look), fetched: [] };
  const all = {
    heights: (x, y) => heights[y * grid.width + x],
    discharge: () => 1e-9,
    habitats: () => habitat(12),
    ...layers,
  };
  for (const [name, valueAt] of Object.entries(all)) {
    const Type = { habitats: Uint32Array, rivers: Uint8Array }[name] ?? Float32Array;
    source[name] = async () => {
      source.fetched.push(name);
      return new Type(heights.length).map((_, i) => valueAt(i % grid.width, Math.floor(i / grid.width)));
    };
  }
  return source;
}

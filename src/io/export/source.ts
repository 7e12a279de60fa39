import { pick } from '../../domain/parameters.ts';
import type { Terrain } from '../../engine/terrain.ts';
import { RIVER_PARAMETERS } from '../../landforms/rivers/parameters.ts';
import { type RiverMapInput, readRiverMapInput } from '../../landforms/rivers/river-map.ts';
import { type Appearance, type MapSource, terrainSource } from './masks-source.ts';

/** A map whose layers are fetched only when an export needs them. */
export interface ExportSource extends MapSource {
  /** For its rivers, lakes and sites. */
  riverMapInput(): Promise<RiverMapInput>;
  hand(): Promise<Float32Array>;
  wetness(): Promise<Float32Array>;
}

export function sourceOfTerrain(terrain: Terrain, openedHeights: Float32Array, look?: Appearance): ExportSource {
  const { waterways } = terrain;
  const parameters = pick(RIVER_PARAMETERS, terrain.parameters);
  return {
    ...terrainSource(terrain, openedHeights, look),
    hand: async () => (await terrain.products.withDrainage((drainage) => drainage.read('hand'))).hand,
    wetness: async () => (await terrain.products.withDrainage((drainage) => drainage.read('wetness'))).wetness,
    riverMapInput: () =>
      terrain.products.withDrainage((drainage) => readRiverMapInput(drainage, { waterways, parameters })),
  };
}

/** The parts of a map's drainage that a picture of it needs, read together so that they agree. */
import type { JobOptions } from '../compute/scheduler.ts';
import type { CellPoint } from '../core/grid.ts';
import type { Drainage, DrainageLayers } from '../drainage/drainage.ts';
import { chooseCatchment, type DrainageTextures, makeDrainageTextures } from '../drainage/textures.ts';
import type { RiverMap } from '../landforms/rivers/river-map.ts';
import { type LakeWater, measureLakeWater } from './lake-water.ts';
import type { RiverRequest, RiverTracer } from './products.ts';
import type { Terrain } from './terrain.ts';

/** What the screen needs of a map's drainage. */
export interface DrainageRequest {
  readonly terrain: Terrain;
  readonly revision: number;
  /** Biomes need the water in the soil. */
  readonly soaked: boolean;
  readonly cellDetails: boolean;
  readonly rivers?: RiverRequest;
  readonly catchmentAt?: { readonly place: CellPoint; readonly snapCells: number };
}

/** All of one moment. It stays on screen while the next is worked out. */
export interface ShownDrainage {
  readonly drainageTextures?: DrainageTextures;
  readonly riverMap?: Omit<RiverMap, 'lakes'>;
  /** Each cell's catchment and biome, for the Inspect tool. */
  readonly cellDetails?: Pick<DrainageLayers, 'biomes'> & { readonly areasM2: Float32Array };
  /** In the chosen catchment's lake. */
  readonly lakeWater?: LakeWater;
}

async function readFields(
  drainage: Drainage,
  { terrain, soaked, catchmentAt, ...wanted }: DrainageRequest,
): Promise<ShownDrainage> {
  const cellDetails = wanted.cellDetails
    ? { areasM2: await drainage.catchmentAreas(), ...(await drainage.read('biomes')) }
    : undefined;
  const found = catchmentAt && (await chooseCatchment(drainage, catchmentAt));
  const lake = found?.catchment.lake;
  const lakeWater =
    lake && (await terrain.inspect((state) => measureLakeWater(state, drainage.network, { ...found, ...lake })));
  return {
    cellDetails,
    lakeWater,
    drainageTextures: await makeDrainageTextures(drainage, soaked, catchmentAt !== undefined, found),
  };
}

/** The caller must destroy the textures. If only the rivers fail, the rest is given without them. */
export async function drainageToShow(
  request: DrainageRequest,
  { onRiverError, ...job }: JobOptions & { trace: RiverTracer; onRiverError(error: unknown): void },
): Promise<ShownDrainage> {
  const { products } = request.terrain;
  let shown: ShownDrainage = {};
  const alongside = async (drainage: Drainage): Promise<void> => {
    shown = await readFields(drainage, request);
  };
  try {
    if (!request.rivers) return await products.withDrainage(alongside, job).then(() => shown);
    const riverMap = await products.riverMap(request.rivers, { ...job, alongside });
    return { ...shown, riverMap };
  } catch (error) {
    if (!shown.drainageTextures) throw error;
    onRiverError(error);
    return shown;
  }
}

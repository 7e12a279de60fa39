import type { Cartography } from '../cartography/cartography.ts';
import type { BiomeTable } from '../climate/biomes.ts';
import type { Backend } from '../compute/backend.ts';
import type { Field } from '../compute/field.ts';
import type { Scope } from '../compute/scope.ts';
import type { Grid, Rect } from '../core/grid.ts';
import { isLarge } from '../core/grid.ts';
import type { Heightmap } from '../core/heightmap.ts';
import type { MapScale } from '../domain/parameters.ts';
import type { Painting, PaintLayers } from '../landforms/brushes/painting.ts';
import type { Waterways } from '../landforms/rivers/waterways.ts';
import type { ProcessFields } from '../processes/fields.ts';
import type { Clock, Simulation } from '../processes/process.ts';
import type { Accounts } from './accounts.ts';
import type { CellCopier } from './cell-copier.ts';
import type { TerrainParameters } from './parameters.ts';
import { PROCESS_LAYERS, type TerrainProcess } from './processes.ts';
import { materialStrokesIn, type Step } from './steps/step.ts';

/** What a map's steps start from. A source has only ground and rivers. Work that is no longer steps has the rest too. */
export interface Start extends Heightmap {
  readonly waterways: Waterways;
  readonly waterDepths?: Float32Array;
  /** In metres: the processes' layers, and as `soil` how much more of that there is than `soilDepthM`. */
  readonly layers?: Readonly<Record<string, Float32Array>>;
  readonly paint?: Partial<PaintLayers>;
  readonly clock?: Readonly<Clock>;
}

/** All the data of one map. A `Terrain` shares it with the parts that edit it, run it, undo it and inspect it. */
export interface MapState {
  readonly backend: Backend;
  readonly grid: Grid;
  readonly scale: MapScale;
  /** Owns all that the map holds on the backend. */
  readonly scope: Scope;
  readonly fields: ProcessFields;
  /** Those of the processes' layers that have been needed so far. The others are all 0. */
  readonly layers: Record<string, Field>;
  readonly painting: Painting;
  readonly clock: Clock;
  /** The processes that have run on it. */
  readonly simulations: Map<TerrainProcess, Simulation<TerrainParameters>>;
  readonly accounts: Accounts;
  /** The part of the map that a process keeps to, if it can. */
  window?: Rect;
  readonly copier: CellCopier;
  /** The map is what its steps make of its start. */
  start: Start;
  steps: readonly Step[];
  parameters: TerrainParameters;
  waterways: Waterways;
  biomes: BiomeTable;
  cartography: Cartography;
  /** How many edits the map holds since it was opened or reset. Undo takes them away again. */
  edits: number;
  /** Whether any ground that was loaded had voids. */
  hasVoids: boolean;
}

/** Brings the painted fields up to date on the backend. */
export function uploadPaint({ backend, painting, parameters }: MapState): Promise<void> {
  return painting.upload(backend, parameters);
}

/** A process's layer, which takes memory only from when it is first asked for. */
export async function layerField({ layers, scope }: MapState, name: string): Promise<Field> {
  layers[name] ??= await scope.field(PROCESS_LAYERS[name].type);
  return layers[name];
}

/** Frees what the processes keep from step to step, but for the one that is about to run. */
export function freeWorkingMemory({ simulations }: MapState, except?: TerrainProcess): void {
  for (const [process, simulation] of simulations) if (process !== except) simulation.freeMemory?.();
}

/** Before other work that needs much memory. */
export function makeRoom(state: MapState): void {
  if (!isLarge(state.grid)) return;
  freeWorkingMemory(state);
  state.backend.freeBackBuffer(state.fields.cells);
}

/** With the strokes of its steps. */
export function cartographyOf({ cartography, steps }: Pick<MapState, 'cartography' | 'steps'>): Cartography {
  const painted = materialStrokesIn(steps);
  return painted.length > 0 ? { ...cartography, strokes: [...cartography.strokes, ...painted] } : cartography;
}

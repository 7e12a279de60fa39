/** `project.json`: all of a project that is not an array of cells. `docs/saving.md` describes the format. */

import * as v from 'valibot';
import { InputError, messageOf } from '../../core/errors.ts';
import { checkGrid } from '../../core/grid.ts';
import { ALL_PROCESSES, PROCESS_LAYERS, stepsOf } from '../../engine/processes.ts';
import { GEOREFERENCE_ENTRIES } from '../formats/georeference-schema.ts';
import { damagedProject } from './damaged.ts';
import { PAINT_PARTS } from './parts.ts';

export const PROJECT_VERSION = 2;

const finite = v.pipe(v.number(), v.finite());
const count = v.pipe(v.number(), v.safeInteger(), v.minValue(0));
const positive = v.pipe(finite, v.gtValue(0));
/** JSON writes NaN as null. */
const measure = v.union([
  finite,
  v.pipe(
    v.null(),
    v.transform(() => NaN),
  ),
]);
const pair = v.tuple([finite, finite]);
const values = v.record(v.string(), v.union([finite, v.boolean(), v.string()]));
const side = v.pipe(count, v.minValue(1), v.maxValue(8192));

const share = v.pipe(finite, v.minValue(0), v.maxValue(1));
const AT = v.tuple([share, share]);
const amount = v.pipe(finite, v.minValue(0));

const SURROUNDINGS = v.object({
  trail: v.array(v.object({ name: v.string(), id: v.optional(v.string()) })),
  inflows: v.array(v.object({ at: AT, dischargeM3PerS: amount, areaM2: amount })),
  rims: v.array(
    v.pipe(
      v.object({ from: AT, to: AT, levelM: finite }),
      v.check(({ from, to }) => from[0] <= to[0] && from[1] <= to[1]),
    ),
  ),
  winds: v.optional(
    v.object({
      turnDeg: finite,
      values: v.pipe(
        v.array(amount),
        v.check(({ length }) => length > 0 && Number.isInteger(Math.sqrt(length))),
      ),
    }),
  ),
  sites: v.array(v.object({ at: AT, kind: v.string() })),
  worldScale: v.object({ extentM: positive, reliefM: amount }),
  parentCellM: positive,
  channelHeadM2: positive,
});

const GRID = v.object({
  width: count,
  height: count,
  cellSizeM: pair,
  georeference: v.optional(v.object({ ...GEOREFERENCE_ENTRIES, nodata: v.optional(measure) })),
  surroundings: v.optional(SURROUNDINGS),
});

const WATERWAYS = v.object({
  courses: v.array(
    v.object({
      kind: v.picklist(['bay', 'drawn']),
      handles: v.array(v.tuple([finite, finite, measure])),
      path: v.array(pair),
      /** The tiles that it cut. Their changes are in the part `cuts`. */
      tiles: v.array(count),
    }),
  ),
  /** Whether there is a part `beds` too. Release 0.1 wrote none. */
  beds: v.optional(v.boolean()),
  deltas: v.array(v.array(v.array(pair))),
  style: v.optional(v.object({ meandersPercent: finite, riverWidthScale: finite })),
});

const CLOCK = v.pipe(
  v.record(v.string(), finite),
  v.check((clock) => ALL_PROCESSES.every((process) => v.is(count, stepsOf(process, clock)))),
);
const SPRINGS = v.pipe(v.array(v.object({ place: pair, cells: v.pipe(finite, v.minValue(0)) })), v.maxLength(1024));
const PAINT_WORDS = v.record(v.picklist(PAINT_PARTS), count);
const ENTRY = v.object({
  label: v.string(),
  steps: v.array(count),
  parameters: values,
  biomes: v.optional(v.unknown()),
  cartography: v.optional(v.record(v.string(), v.unknown())),
});

const MANIFEST = v.object({
  thalweg: v.literal('project'),
  version: v.picklist([1, PROJECT_VERSION]),
  name: v.string(),
  grid: GRID,
  /** Whether the parts `water` and `sediment` are there. */
  wet: v.boolean(),
  scale: v.object({ cellSizeM: positive, extentM: positive, reliefM: v.pipe(finite, v.minValue(0)) }),
  parameters: values,
  biomes: v.unknown(),
  /** Its materials and names, where they are not the standard ones. */
  cartography: v.optional(v.record(v.string(), v.unknown())),
  /** How far each process has run. A figure that is missing is 0. */
  clock: CLOCK,
  /** The layers that processes have added. */
  layers: v.optional(v.array(v.picklist(Object.keys(PROCESS_LAYERS)))),
  springs: SPRINGS,
  /** The length of each part of the paint that has more than the paint's grid. */
  paintWords: v.optional(PAINT_WORDS, {}),
  /** `stored-steps.ts` checks these. */
  steps: v.optional(v.array(v.unknown()), []),
  history: v.optional(v.object({ steps: v.array(v.unknown()), undo: v.array(ENTRY), redo: v.array(ENTRY) })),
  /** What the steps start from, if that is not the ground that was opened. */
  start: v.optional(
    v.object({
      /** The parts of `start` that hold a float for each cell. */
      parts: v.array(v.picklist(['heights', 'waterDepths', 'soil', ...Object.keys(PROCESS_LAYERS)])),
      paintWords: PAINT_WORDS,
      springs: SPRINGS,
      clock: CLOCK,
      waterways: WATERWAYS,
    }),
  ),
  waterways: WATERWAYS,
  openedWaterways: WATERWAYS,
  recipe: v.optional(v.unknown()),
  plates: v.optional(v.object({ width: side, height: side })),
  lesson: v.optional(v.string()),
  /** How the app showed it. Whatever the app does not understand of this, it passes over. */
  app: v.optional(v.record(v.string(), v.unknown())),
});

export type Manifest = v.InferOutput<typeof MANIFEST>;
export type StoredWaterways = Manifest['waterways'];

/** A project, with its arrays still packed. */
export interface Project {
  readonly manifest: Manifest;
  part(name: string, words: number): Promise<Uint32Array<ArrayBuffer>>;
}

/** By the zip's first entry, which a file that is cut short still has. */
export function isProject(head: Uint8Array): boolean {
  return /^PK.{28}(project\.json|(opened|ground|water|sediment|soil|paint)\/)/s.test(
    String.fromCharCode(...head.subarray(0, 48)),
  );
}

/** Its version is looked at first, since a newer one may differ in every other way. */
export function readManifest(text: string): Manifest {
  let json: { version?: unknown } | null;
  try {
    json = JSON.parse(text);
  } catch (error) {
    throw damagedProject(`project.json is not JSON (${messageOf(error)})`);
  }
  if (typeof json?.version === 'number' && json.version > PROJECT_VERSION) {
    throw new InputError(
      `The project was saved by a newer Thalweg, in format ${json.version}, and this one reads up to format ${PROJECT_VERSION}. Update Thalweg to open it.`,
    );
  }
  const result = v.safeParse(MANIFEST, json, { abortEarly: true });
  if (!result.success) throw damagedProject(`project.json has no valid ${v.getDotPath(result.issues[0]) ?? 'content'}`);
  const manifest = result.output;
  checkGrid(manifest.grid);
  // Version 1's rates were for the map's own cells.
  if (manifest.version === 1)
    manifest.parameters.ratedCellM ??= Math.min(Math.max(manifest.scale.cellSizeM, 0.001), 1e6);
  return manifest;
}

/** What is written has been read back, so no save can leave a project that will not open. */
export function writeManifest(manifest: Manifest): string {
  return JSON.stringify(readManifest(JSON.stringify(manifest)));
}

/** Takes a project from a map that is open. */

import { changesOf, STANDARD_CARTOGRAPHY } from '../../cartography/cartography.ts';
import type { JobOptions } from '../../compute/scheduler.ts';
import { type Rect, type Size, sharedRect } from '../../core/grid.ts';
import { MAX_SOIL } from '../../domain/cells.ts';
import type { MapWithSource } from '../../engine/build.ts';
import type { Start } from '../../engine/state.ts';
import type { PaintLayers } from '../../landforms/brushes/painting.ts';
import { TILE } from '../../landforms/rivers/tiles.ts';
import { NO_WATERWAYS, type Waterways } from '../../landforms/rivers/waterways.ts';
import { type Manifest, PROJECT_VERSION, type StoredWaterways, writeManifest } from './manifest.ts';
import { CELL_PARTS, isKept, PAINT_PARTS, stripsOf } from './parts.ts';
import { storeSteps, wordsOfPicture } from './stored-steps.ts';

/** What a save writes only when it has changed. */
export interface SavedParts {
  readonly paintLayers?: PaintLayers;
  readonly start?: Start;
  readonly pictures?: readonly string[];
}

export interface PreviousSave extends SavedParts {
  /** The cells that have changed since. */
  readonly dirty?: Rect;
}

export interface CaptureOptions extends JobOptions {
  /** With the water and what it carries. */
  readonly wet: boolean;
  readonly withHistory?: boolean;
  readonly app?: Record<string, unknown>;
  /** Asked once the map is held still. For a save that adds to an earlier one, it tells what that one holds. */
  earlier?(now: SavedParts): PreviousSave | undefined;
}

/** It may keep the words. The next part waits for it. */
export type PartSink = (name: string, words: Uint32Array<ArrayBuffer>) => Promise<void>;

function stored({ courses, deltas, style }: Waterways): StoredWaterways {
  const own = courses.map(({ kind, handles, path, patch }) => ({
    kind,
    handles,
    path,
    tiles: [...patch.tiles.keys()],
  }));
  return { courses: own, beds: true, deltas, style } as unknown as StoredWaterways;
}

function cutsOf({ courses }: Waterways, part: 'tiles' | 'beds'): Uint32Array<ArrayBuffer> {
  const tiles = courses.flatMap(({ patch }) =>
    [...patch.tiles.keys()].map((tile) => patch[part].get(tile) as Float32Array),
  );
  const cuts = new Float32Array(tiles.length * TILE * TILE);
  for (const [index, tile] of tiles.entries()) cuts.set(tile, index * TILE * TILE);
  return new Uint32Array(cuts.buffer);
}

async function sinkFloats(
  sink: PartSink,
  grid: Size,
  part: string,
  values: Float32Array,
  signal?: AbortSignal,
): Promise<void> {
  for (const [index, { y, width, height }] of stripsOf(grid).entries()) {
    signal?.throwIfAborted();
    await sink(`${part}/${index}`, new Uint32Array(values.slice(y * width, (y + height) * width).buffer));
  }
}

async function sinkWaterways(sink: PartSink, when: string, waterways: Waterways): Promise<void> {
  await sink(`cuts/${when}`, cutsOf(waterways, 'tiles'));
  await sink(`beds/${when}`, cutsOf(waterways, 'beds'));
}

function springsOf(springs: PaintLayers['springs']): Manifest['springs'] {
  return springs.map(({ place, cells }) => ({ place: [...place], cells }));
}

function paintWordsOf(paint: Partial<PaintLayers>): Manifest['paintWords'] {
  return Object.fromEntries(PAINT_PARTS.flatMap((name) => (paint[name] ? [[name, paint[name].length]] : [])));
}

/** With no `sink`, its parts have been written before. */
async function storeStart(start: Start, sink?: PartSink, signal?: AbortSignal): Promise<Manifest['start']> {
  const { grid, heights, waterDepths, layers, paint = {}, clock = {}, waterways } = start;
  const parts = Object.entries({ heights, ...(waterDepths && { waterDepths }), ...layers });
  if (sink) {
    for (const [name, values] of parts) await sinkFloats(sink, grid, `start/${name}`, values, signal);
    for (const name of PAINT_PARTS)
      if (paint[name]) await sink(`start/paint/${name}`, new Uint32Array(paint[name].slice().buffer));
    await sinkWaterways(sink, 'start', waterways);
  }
  const springs = springsOf(paint.springs ?? []);
  return {
    parts: parts.map(([name]) => name),
    paintWords: paintWordsOf(paint),
    springs,
    clock,
    waterways: stored(waterways),
  };
}

/** A lesson's water, springs and mask follow from its name. */
function startsAtSource(
  { source, lesson }: MapWithSource,
  { heights, waterDepths, layers, waterways }: Start,
): boolean {
  const same = heights === source.heights || heights.every((heightM, cell) => Object.is(heightM, source.heights[cell]));
  return same && !layers && (!waterDepths || lesson !== undefined) && waterways === (source.waterways ?? NO_WATERWAYS);
}

/** Gives the text of the manifest, once every part has gone to `sink`. The map is held still only while it is copied. */
export async function captureProject(work: MapWithSource, sink: PartSink, options: CaptureOptions): Promise<string> {
  const { name, terrain, source, recipe, plates, lesson } = work;
  const { wet, app, signal, onProgress } = options;
  const { grid } = terrain;
  const { state, copy, earlier, paintLayers, pictures, steps, history } = await terrain.inspectWithRoom(
    async (live) => {
      const state = { ...live, clock: { ...live.clock }, layers: { ...live.layers } };
      const paintLayers = state.painting.save();
      const listed = storeSteps(state, options.withHistory ? terrain.undoHistory.entriesOnStart : undefined);
      const earlier = options.earlier?.({ paintLayers, start: state.start, pictures: listed.pictures });
      const all = stripsOf(grid);
      const strips = all.filter((strip) => !earlier || (earlier.dirty && sharedRect(earlier.dirty, strip)));
      const parts = [
        // The rest of the soil's word tells how the water last moved.
        ...CELL_PARTS.flatMap((name, word) =>
          isKept(name, wet) ? [{ name, word, bits: name === 'soil' ? MAX_SOIL : undefined }] : [],
        ),
        ...Object.entries(state.layers).map(([name, layer]) => ({ name: `layers/${name}`, layer })),
      ];
      let done = 0;
      const read = (part: number, strip: number, words: Uint32Array<ArrayBuffer>): Promise<void> => {
        signal?.throwIfAborted();
        onProgress?.(done++ / (strips.length * (parts.length + 1)));
        return sink(`${parts[part].name}/${all.indexOf(strips[strip])}`, words);
      };
      return { state, earlier, paintLayers, ...listed, copy: await state.copier.copy({ strips, parts, read }) };
    },
  );
  await copy.done;
  const { start, waterways } = state;
  const opened = source.waterways ?? NO_WATERWAYS;
  if (!earlier) await sinkFloats(sink, grid, 'opened', source.heights, signal);
  for (const paintLayer of PAINT_PARTS) {
    if (paintLayers[paintLayer] !== earlier?.paintLayers?.[paintLayer])
      await sink(`paint/${paintLayer}`, new Uint32Array(paintLayers[paintLayer].slice().buffer));
  }
  for (const [when, own] of Object.entries({ now: waterways, opened })) await sinkWaterways(sink, when, own);
  for (const [index, values] of pictures.entries())
    if (values !== earlier?.pictures?.[index]) await sink(`pictures/${index}`, wordsOfPicture(values));
  if (!earlier && plates) await sink('plates', Uint32Array.from(plates.codes));
  return writeManifest({
    thalweg: 'project',
    version: PROJECT_VERSION,
    name,
    grid: grid as never,
    wet,
    scale: state.scale,
    parameters: state.parameters,
    biomes: state.biomes,
    cartography: changesOf(state.cartography, STANDARD_CARTOGRAPHY),
    clock: state.clock,
    layers: Object.keys(state.layers),
    springs: springsOf(paintLayers.springs),
    paintWords: paintWordsOf(paintLayers),
    steps,
    history,
    start: startsAtSource(work, start)
      ? undefined
      : await storeStart(start, start === earlier?.start ? undefined : sink, signal),
    waterways: stored(waterways),
    openedWaterways: stored(opened),
    recipe,
    plates: plates && { width: plates.width, height: plates.height },
    lesson,
    app,
  });
}

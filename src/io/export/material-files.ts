/** The weights of the materials, as each target takes them. */
import type { Material } from '../../cartography/materials.ts';
import { streamExr } from '../formats/exr-write.ts';
import { streamBands } from '../formats/geotiff-write.ts';
import { streamPng } from '../formats/png-write.ts';
import { cutPixels } from './cut.ts';
import { tileStem } from './height-files.ts';
import { gridOfTile, type Tile } from './layout.ts';
import type { MaterialWeights } from './masks-cover.ts';
import type { ExportPlan } from './plan.ts';
import { targetOf } from './targets.ts';
import type { ExportFile } from './zip.ts';

/** Where Terrain3D keeps each part of a control word. */
const [BASE_SHIFT, OVERLAY_SHIFT, BLEND_SHIFT] = [27, 22, 14];

/** Letters and digits that any file system, engine or spreadsheet takes as a name, and no two alike. */
export function plainNamesOf(materials: readonly Material[]): string[] {
  const names = materials.map(({ name }) => {
    const words =
      name
        .normalize('NFKD')
        .replace(/\p{M}/gu, '')
        .match(/[a-z\d]+/gi) ?? [];
    // Unreal takes 4x4, or x4 at the start, for part of a tile's name.
    const plain = words
      .map((word) => word[0].toUpperCase() + word.slice(1))
      .join('')
      .replace(/(?<=\d)x(?=\d)/gi, 'by');
    return /^([xy]?\d|$)/i.test(plain) ? `Material${plain}` : plain;
  });
  const isShared = (name: string): boolean =>
    names.filter((own) => own.toLowerCase() === name.toLowerCase()).length > 1;
  return names.map((name, index) => (isShared(name) ? `${name}_${index + 1}` : name));
}

/** The weight of all materials up to each, in turn. Resampled, their differences still sum to exactly 255. */
function* planesOf(cover: MaterialWeights, { layout }: ExportPlan, tile: Tile): Generator<Uint8Array> {
  const { width, height, ids, weights, materials } = cover;
  const data = new Uint8Array(ids.length);
  const before = new Uint8Array(tile.width * tile.height);
  const [top, bottom] = [tile.y, tile.y + tile.height].map(
    (row) => (row * (height - 1)) / Math.max(layout.grid.height - 1, 1),
  );
  const [first, end] = [Math.min(Math.floor(top), height - 1) * width, Math.min(Math.ceil(bottom) + 1, height) * width];
  for (const material of materials.keys()) {
    for (let cell = first; cell < end; cell++) {
      for (let rank = 0; rank < 4; rank++)
        if (((ids[cell] >> (4 * rank)) & 15) === material) data[cell] += weights[4 * cell + rank];
    }
    const total = cutPixels({ width, height, channels: 1, data }, layout, tile, 'smooth').data;
    const own = new Uint8Array(total.length);
    for (let pixel = 0; pixel < own.length; pixel++) own[pixel] = total[pixel] - before[pixel];
    before.set(total);
    yield own;
  }
}

function* layerFiles(cover: MaterialWeights, plan: ExportPlan, stem: string, tile: Tile): Generator<ExportFile> {
  const names = plainNamesOf(cover.materials);
  for (const data of planesOf(cover, plan, tile))
    yield {
      name: `${tileStem(`${stem}_${names.shift()}`, plan, tile)}.png`,
      pieces: streamPng({ ...tile, channels: 1, data }),
    };
}

function* splatFiles(cover: MaterialWeights, plan: ExportPlan, stem: string, tile: Tile): Generator<ExportFile> {
  const planes = planesOf(cover, plan, tile);
  for (let map = 0; map < cover.materials.length / 4; map++) {
    const data = new Uint8Array(4 * tile.width * tile.height);
    for (let channel = 0; channel < 4; channel++) {
      const plane: Uint8Array = planes.next().value ?? [];
      for (let pixel = 0; pixel < plane.length; pixel++) data[4 * pixel + channel] = plane[pixel];
    }
    yield { name: `${tileStem(`${stem}${map}`, plan, tile)}.png`, pieces: streamPng({ ...tile, channels: 4, data }) };
  }
}

/** The two heaviest materials and their blend, as the bits of a float. It uses the weights up. */
function* controlFiles(
  { width, height, ids, weights }: MaterialWeights,
  plan: ExportPlan,
  stem: string,
): Generator<ExportFile> {
  const words = new Uint32Array(weights.buffer);
  for (let cell = 0; cell < ids.length; cell++) {
    const blend = Math.round((255 * weights[4 * cell + 1]) / (weights[4 * cell] + weights[4 * cell + 1]));
    const base = ids[cell] & 15;
    words[cell] =
      (base << BASE_SHIFT) | ((blend > 0 ? (ids[cell] >> 4) & 15 : base) << OVERLAY_SHIFT) | (blend << BLEND_SHIFT);
  }
  for (const tile of plan.layout.tiles) {
    const { data } = cutPixels({ width, height, channels: 4, data: weights }, plan.layout, tile, 'ids');
    const map = { grid: gridOfTile(plan.layout, tile), heights: new Float32Array(data.buffer) };
    yield { name: `${tileStem(stem, plan, tile)}.exr`, pieces: streamExr(map) };
  }
}

/** A target that takes this has the map's own cells. */
function bandFile(
  { width, ids, weights, materials }: MaterialWeights,
  plan: ExportPlan,
  stem: string,
  tile: Tile,
): ExportFile {
  const rowAt = (y: number): Uint8Array => {
    const row = new Uint8Array(tile.width * materials.length);
    for (let x = 0, cell = (tile.y + y) * width + tile.x; x < tile.width; x++, cell++)
      for (let rank = 0; rank < 4; rank++)
        row[x * materials.length + ((ids[cell] >> (4 * rank)) & 15)] += weights[4 * cell + rank];
    return row;
  };
  const pieces = streamBands(
    gridOfTile(plan.layout, tile),
    materials.map(({ name }) => name),
    rowAt,
  );
  return { name: `${tileStem(stem, plan, tile)}.tif`, pieces };
}

export function* materialFiles(cover: MaterialWeights, plan: ExportPlan, stem: string): Generator<ExportFile> {
  const { materials: form = 'bands' } = targetOf(plan.target);
  if (form === 'control') return yield* controlFiles(cover, plan, stem);
  for (const tile of plan.layout.tiles) {
    if (form === 'bands') yield bandFile(cover, plan, stem, tile);
    else yield* (form === 'layers' ? layerFiles : splatFiles)(cover, plan, stem, tile);
  }
}

/** For the export's notes. */
export function describeMaterials(materials: readonly Material[], { target }: ExportPlan): string {
  const { materials: form = 'bands' } = targetOf(target);
  const placeOf = (index: number): string =>
    ({
      bands: `band ${index + 1}`,
      layers: plainNamesOf(materials)[index],
      splats: `${index >> 2} ${'RGBA'[index & 3]}`,
      control: `texture ${index}`,
    })[form];
  const list = materials
    .map(({ name, colour }, index) => `${placeOf(index)} is ${JSON.stringify(name)} (${colour})`)
    .join(', ');
  return `${list}. ${form === 'control' ? 'Give the file to the importer as its Control File.' : 'They sum to 255.'}`;
}

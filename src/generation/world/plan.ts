/** Turns plates, and any sketch, into the coarse fields that carving follows. Heights are shares of the mountain height. */
import { vec3d } from 'wgpu-matrix';
import type { Pause } from '../../compute/scheduler.ts';
import type { Size } from '../../core/grid.ts';
import { randomStream, seedFrom } from '../../core/hash.ts';
import { clamp, mix, smoothstep } from '../../core/math.ts';
import { blur, interleave } from '../../core/raster.ts';
import { Board, CENTRE, heading, type Vector } from '../tectonics/board.ts';
import { breakUp, type Continents, MARGIN } from '../tectonics/continents.ts';
import { buildFeatures, type Features } from '../tectonics/features.ts';
import { dividePlates, type Edge, findEdges, type Plates } from '../tectonics/plates.ts';
import { PRESETS, type Preset } from './presets.ts';
import type { FullRecipe } from './recipe.ts';
import { traceSketch } from './sketch.ts';

export interface Plan {
  readonly board: Board;
  readonly continents: Continents;
  readonly plates: Plates;
  readonly edges: readonly Edge[];
  readonly features: Features;
  /** Four lanes a cell: steepness; the height at which the land levels off; the breadth of flood plains; wear. */
  readonly rock: Float32Array;
  /**
   * Four lanes a cell: the sea floor, which is above zero on land; its roughness; how deeply the coast is drowned; and
   * how far the land sags.
   */
  readonly shore: Float32Array;
  /** Heights to start from, which decide the first rivers. */
  readonly start: Float32Array;
  /** The share of the map that stays land once the coast is drowned; 1 for a map with no sea. */
  readonly landShare: number;
}

/** This much more than the land is carved, and then drowned, which makes bays of its valleys. */
const DROWNED = 0.1;
const SHELF_DEPTH = 0.03;

interface Setting {
  readonly board: Board;
  readonly preset: Preset;
  readonly seed: number;
  readonly features: Features;
}

/** Continental crust with the islands that arcs and hotspots add. */
function withIslands({ board, preset, seed, features }: Setting, crust: Float32Array): Float32Array {
  return board.field((point, index) => {
    const [arc, volcano] = [features.arcs[index], features.volcanoes[index]];
    if (arc + volcano < 0.05) return crust[index];
    const density =
      0.62 +
      0.45 * board.noise(point, 0.15 / preset.belt, 1, seed + 7) +
      0.8 * board.noise(point, 1 / preset.belt, 3, seed + 8);
    const risen = Math.max(arc * density, volcano * (0.6 + 0.6 * density)) * board.fade(point, 2 * MARGIN) - 0.55;
    return Math.max(crust[index], risen > 0 ? 1 : -1);
  });
}

/** A map with no sea drains at the lowest places on its edge. */
function openMouths({ board, preset, seed, features }: Setting, land: Float32Array): void {
  const random = randomStream(seed, 4);
  let border = [...board.points.keys()].filter((index) => board.wrap || board.inset(board.points[index]) < board.cell);
  const height = new Map(
    border.map((index) => [
      index,
      features.ranges[index] +
        features.plateaus[index] +
        0.1 * random() +
        (preset.tableland ? board.between(board.points[index], CENTRE) : 0),
    ]),
  );
  border.sort((a, b) => (height.get(a) ?? 0) - (height.get(b) ?? 0));
  for (let count = 0; count < (preset.tableland ? 1 : 7) && border.length > 0; count++) {
    const mouth = board.points[border[0]];
    board.around(mouth, 2.5 * board.cell, (index) => {
      land[index] = -1;
    });
    border = border.filter((index) => board.between(mouth, board.points[index]) > 0.35);
  }
}

function rockOf({ board, preset, seed, features }: Setting, age: number, inland: Float32Array): Float32Array[] {
  const { belt, hills, tableland } = preset;
  // Plateaus need a map that is many ranges wide.
  const wide = Number(belt < 0.05);
  const lanes = [board.field(), board.field(), board.field(), board.field()];
  for (const [index, point] of board.points.entries()) {
    const noise = (frequency: number, octaves: number, part: number): number =>
      inland[index] > -6 * board.cell ? board.noise(point, frequency, octaves, seed + 8 * part) : 0;
    const young = Math.min(features.ranges[index], 1.2) * Math.max(1 + 0.85 * noise(0.6 / belt, 3, 10), 0.15);
    const volcanic = 0.9 * Math.min(Math.max(features.volcanoes[index], 0.8 * features.arcs[index]), 1);
    // Old ranges follow the zero lines of a broad noise, in the stretches where another lets them.
    const old =
      Math.exp(-((noise(0.085 / belt, 3, 11) / 0.13) ** 2)) * smoothstep(-0.1, 0.35, noise(0.1 / belt, 1, 12));
    const relief = noise(0.2 / belt, 4, 13);
    const plateau =
      smoothstep(0.35, 0.7, features.plateaus[index] * (1 + noise(0.4 / belt, 2, 14))) *
      (1 - smoothstep(0.3, 0.7, young)) *
      wide;
    const mesa = smoothstep(0.3, 0.42, noise(0.11 / belt, 3, 15)) * (1 - smoothstep(0.05, 0.3, young + plateau)) * wide;
    const country = hills * 2 ** (2.6 * relief) * (0.6 + 0.4 * smoothstep(0, 2 * belt, inland[index]));
    const steepness = country + 0.26 * old + (young + volcanic) * (1.15 - 0.5 * age) + 0.5 * plateau + 0.22 * mesa;
    const sharp = Math.min(young + volcanic + mesa, 1);
    const values = tableland
      ? [130 * 2 ** (1.5 * relief), 0.85 + 0.1 * noise(2, 2, 15) + young, 0.5, 0.3 * age]
      : [
          steepness * (1 - 0.8 * Math.min(features.rifts[index], 1)),
          1 / mix(mix(0.4, 7, mesa), 2.4, plateau),
          (0.5 + age) * 2 ** (2 * noise(0.15 / belt, 2, 16)) * (0.65 + 0.06 / (0.04 + steepness)) +
            2 * features.rifts[index],
          clamp(mix(0.35 + 0.5 * old, 0, sharp) + 1.3 * (age - 0.3), 0, 1.5),
        ];
    for (const [lane, value] of values.entries()) lanes[lane][index] = value;
  }
  return lanes;
}

function shoreOf(
  { board, preset, seed, features }: Setting,
  inland: Float32Array,
  steepness: Float32Array,
): Float32Array[] {
  const { belt, seaDepth } = preset;
  const { trenches, ridges, arcs, volcanoes, rifts } = features;
  const offshore = blur(board, inland, 3);
  const deep = board.field((point, index) => {
    const shelf = Math.min(belt, 0.05) * 0.2 * 2 ** (3 * board.noise(point, 5, 3, seed + 140));
    return (
      smoothstep(-0.15 * belt, 1.1 * belt, -offshore[index] - shelf) * smoothstep(0, 3 * board.cell, -inland[index])
    );
  });
  const floor = board.field((_, index) => {
    const abyss = 1 - 0.4 * Math.min(ridges[index], 1.2) - 0.6 * Math.min(volcanoes[index] + 0.6 * arcs[index], 1);
    const trench = 0.4 * Math.min(trenches[index], 1) * smoothstep(0, 3 * board.cell, -inland[index]);
    return (
      SHELF_DEPTH * Math.tanh(inland[index] / (4 * board.cell)) -
      seaDepth * (deep[index] * Math.max(abyss, 0.1) * 0.85 + trench)
    );
  });
  const roughness = board.field(
    (_, index) => 0.5 * SHELF_DEPTH + seaDepth * deep[index] * (0.02 + 0.08 * Math.min(ridges[index], 1)),
  );
  // Steep coasts need deeper water to show their valleys.
  const rugged = blur(board, steepness, 6);
  const drowning = board.field(
    (point, index) => (0.05 + rugged[index]) ** 0.6 * 2 ** (3 * board.noise(point, 3, 2, seed + 150)),
  );

  const sag = board.field((_, index) => 0.03 * Math.min(rifts[index], 1));
  const random = randomStream(seed, 5);
  const sites = [...inland.keys()].filter((index) => inland[index] > 5 * board.cell && steepness[index] < 0.6);
  for (let count = 0; count < Math.min(sites.length / 900, 26) && !preset.tableland; count++) {
    // A basin is a short, wandering chain of hollows, about as deep as the valleys around it.
    const site = sites[Math.floor(random() * sites.length)];
    const radius = board.cell * (2 + 4 * random() ** 2);
    let [at, angle] = [board.points[site], 2 * Math.PI * random()];
    for (let link = 0; link < 4; link++, angle += 1.6 * (random() - 0.5)) {
      board.splat(sag, at, radius, 7 * radius * clamp(rugged[site], 0.12, 0.6));
      at = board.walk(at, heading(at, angle), 1.2 * radius);
    }
  }
  return [floor, roughness, drowning, sag];
}

function startOf({ board, preset, seed }: Setting, inland: Float32Array, steepness: Float32Array): Float32Array {
  // A tableland starts with a winding groove, from its mouth through its centre.
  const across = vec3d.normalize(
    vec3d.cross(
      CENTRE,
      board.points[
        Math.max(
          inland.findIndex((depth) => depth < 0),
          0,
        )
      ],
    ),
  );
  const groove = (point: Vector): number =>
    Math.abs(vec3d.dot(board.warp(point, 3.5, 0.2, seed + 170), across)) / board.unit;
  const form = preset.tableland ? board.field((point) => 4 * groove(point)) : blur(board, steepness, 3);
  return board.field(
    (point, index) =>
      0.1 * (Math.max(inland[index], 0) + form[index] + 0.15 + 0.1 * board.noise(point, 7, 4, seed + 160, 0.7)),
  );
}

export async function planWorld(recipe: FullRecipe, size: Size, pause: Pause = async () => {}): Promise<Plan> {
  const preset: Preset = PRESETS[recipe.preset];
  const { landPercent, plates: plateCount, agePercent } = recipe.parameters;
  const seed = seedFrom(recipe.seed);
  const board = new Board(size, preset.planet === true);
  const landShare = landPercent / 100;
  const landPlates = landShare === 1 ? plateCount : Math.ceil((plateCount + 1) / 2);
  const cuts = Array.from(
    { length: Math.min(landPlates, plateCount) - 1 },
    (_, i) => preset.cuts[i % preset.cuts.length],
  );
  const continents = await breakUp(
    board,
    { ...preset, cuts, landShare: landShare === 1 ? 1 : Math.min(landShare * (1 + DROWNED), (1 + landShare) / 2) },
    seed,
    pause,
  );
  await pause();
  const plates = dividePlates(board, continents, plateCount - continents.spins.length, preset.belt, seed);
  await pause();
  const edges = findEdges(board, plates);
  const features = await buildFeatures(board, plates, edges, preset.belt, preset.hotspots, seed, pause);
  const setting = { board, preset, seed, features };

  await pause();
  const land = withIslands(setting, plates.crust);
  if (recipe.sketch) {
    const drawn = traceSketch(board, recipe.sketch, seed);
    for (let index = 0; index < land.length; index++) {
      const [sea, solid] = [drawn.sea[index], drawn.land[index]];
      if (sea + solid > 0.5) land[index] = solid - 0.6 * sea;
      // Drawn land is lowland unless it is drawn as mountains.
      for (const raised of [features.ranges, features.plateaus, features.arcs, features.volcanoes])
        raised[index] *= 1 - solid;
      features.ranges[index] += drawn.mountains[index];
    }
  }
  const carvedShare = land.every((own) => own > 0) ? 1 : board.share((index) => land[index] > 0);
  if (carvedShare === 1) openMouths(setting, land);
  const inland = blur(
    board,
    board.depthIn((index) => land[index] > 0),
    1,
  ).map((depth, index) =>
    // Blurring would sink an islet, and close a mouth.
    land[index] > 0 ? Math.max(depth, 0.3 * board.cell) : Math.min(depth, -0.3 * board.cell),
  );
  await pause();
  const rock = rockOf(setting, agePercent / 100, inland);
  await pause();
  const shore = shoreOf(setting, inland, rock[0]);
  await pause();
  return {
    board,
    continents,
    plates,
    edges,
    features,
    rock: interleave(...rock),
    shore: interleave(...shore),
    start: startOf(setting, inland, rock[0]),
    landShare:
      carvedShare === 1
        ? 1
        : recipe.sketch
          ? carvedShare / (1 + DROWNED / 2)
          : clamp(landShare, carvedShare / (1 + 2 * DROWNED), carvedShare / 1.02),
  };
}

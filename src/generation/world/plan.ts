/** Turns plates, and any sketch, into the coarse fields that carving follows. Heights are shares of the mountain height. */
import { vec3d } from 'wgpu-matrix';
import type { YieldToPage } from '../../compute/scheduler.ts';
import type { Size } from '../../core/grid.ts';
import { randomStream, seedFrom } from '../../core/hash.ts';
import { clamp, mix, smoothstep } from '../../core/math.ts';
import { blur, interleave } from '../../core/raster.ts';
import { breakUp, type Continents, MARGIN } from '../tectonics/continents.ts';
import { buildFeatures, type Features } from '../tectonics/features.ts';
import { CENTRE, heading, PlateGrid, type Vector } from '../tectonics/plate-grid.ts';
import { dividePlates, type Edge, findEdges, type Plates } from '../tectonics/plates.ts';
import { PRESETS, type Preset } from './presets.ts';
import type { FullRecipe } from './recipe.ts';
import { traceSketch } from './sketch.ts';

export interface WorldPlan {
  readonly plateGrid: PlateGrid;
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
const MOST_MOUTHS = 7;

interface PlanInputs {
  readonly plateGrid: PlateGrid;
  readonly preset: Preset;
  readonly seed: number;
  readonly features: Features;
  /** How many rivers leave a map with no sea. One alone runs through its middle. */
  readonly mouths: number;
}

/** Continental crust with the islands that arcs and hotspots add. */
function withIslands({ plateGrid, preset, seed, features }: PlanInputs, crust: Float32Array): Float32Array {
  return plateGrid.field((point, index) => {
    const [arc, volcano] = [features.arcs[index], features.volcanoes[index]];
    if (arc + volcano < 0.05) return crust[index];
    const density =
      0.62 +
      0.45 * plateGrid.noise(point, 0.15 / preset.belt, 1, seed + 7) +
      0.8 * plateGrid.noise(point, 1 / preset.belt, 3, seed + 8);
    const risen = Math.max(arc * density, volcano * (0.6 + 0.6 * density)) * plateGrid.fade(point, 2 * MARGIN) - 0.55;
    return Math.max(crust[index], risen > 0 ? 1 : -1);
  });
}

/** A map with no sea drains at the lowest places on its edge. */
function openMouths({ plateGrid, preset, seed, features, mouths }: PlanInputs, land: Float32Array): void {
  const random = randomStream(seed, 4);
  let border = [...plateGrid.points.keys()].filter(
    (index) => plateGrid.wrap || plateGrid.inset(plateGrid.points[index]) < plateGrid.cell,
  );
  const height = new Map(
    border.map((index) => [
      index,
      features.ranges[index] +
        features.plateaus[index] +
        0.1 * random() +
        (mouths === 1 ? (preset.tableland ? 1 : 9) * plateGrid.between(plateGrid.points[index], CENTRE) : 0),
    ]),
  );
  border.sort((a, b) => (height.get(a) ?? 0) - (height.get(b) ?? 0));
  for (let count = 0; count < mouths && border.length > 0; count++) {
    const mouth = plateGrid.points[border[0]];
    plateGrid.around(mouth, 2.5 * plateGrid.cell, (index) => {
      land[index] = -1;
    });
    border = border.filter((index) => plateGrid.between(mouth, plateGrid.points[index]) > 0.35);
  }
}

function rockOf({ plateGrid, preset, seed, features }: PlanInputs, age: number, inland: Float32Array): Float32Array[] {
  const { belt, hills, tableland } = preset;
  // Plateaus need a map that is many ranges wide.
  const wide = Number(belt < 0.05);
  const lanes = [plateGrid.field(), plateGrid.field(), plateGrid.field(), plateGrid.field()];
  for (const [index, point] of plateGrid.points.entries()) {
    const noise = (frequency: number, octaves: number, part: number): number =>
      inland[index] > -6 * plateGrid.cell ? plateGrid.noise(point, frequency, octaves, seed + 8 * part) : 0;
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
  { plateGrid, preset, seed, features }: PlanInputs,
  inland: Float32Array,
  steepness: Float32Array,
): Float32Array[] {
  const { belt, seaDepth } = preset;
  const { trenches, ridges, arcs, volcanoes, rifts } = features;
  const offshore = blur(plateGrid, inland, 3);
  const deep = plateGrid.field((point, index) => {
    const shelf = Math.min(belt, 0.05) * 0.2 * 2 ** (3 * plateGrid.noise(point, 5, 3, seed + 140));
    return (
      smoothstep(-0.15 * belt, 1.1 * belt, -offshore[index] - shelf) * smoothstep(0, 3 * plateGrid.cell, -inland[index])
    );
  });
  const floor = plateGrid.field((_, index) => {
    const abyss = 1 - 0.4 * Math.min(ridges[index], 1.2) - 0.6 * Math.min(volcanoes[index] + 0.6 * arcs[index], 1);
    const trench = 0.4 * Math.min(trenches[index], 1) * smoothstep(0, 3 * plateGrid.cell, -inland[index]);
    return (
      SHELF_DEPTH * Math.tanh(inland[index] / (4 * plateGrid.cell)) -
      seaDepth * (deep[index] * Math.max(abyss, 0.1) * 0.85 + trench)
    );
  });
  const roughness = plateGrid.field(
    (_, index) => 0.5 * SHELF_DEPTH + seaDepth * deep[index] * (0.02 + 0.08 * Math.min(ridges[index], 1)),
  );
  // Steep coasts need deeper water to show their valleys.
  const rugged = blur(plateGrid, steepness, 6);
  const drowning = plateGrid.field(
    (point, index) => (0.05 + rugged[index]) ** 0.6 * 2 ** (3 * plateGrid.noise(point, 3, 2, seed + 150)),
  );

  const sag = plateGrid.field((_, index) => 0.03 * Math.min(rifts[index], 1));
  const random = randomStream(seed, 5);
  const sites = [...inland.keys()].filter((index) => inland[index] > 5 * plateGrid.cell && steepness[index] < 0.6);
  for (let count = 0; count < Math.min(sites.length / 900, 26) && !preset.tableland; count++) {
    // A basin is a short, wandering chain of hollows, about as deep as the valleys around it.
    const site = sites[Math.floor(random() * sites.length)];
    const radius = plateGrid.cell * (2 + 4 * random() ** 2);
    let [at, angle] = [plateGrid.points[site], 2 * Math.PI * random()];
    for (let link = 0; link < 4; link++, angle += 1.6 * (random() - 0.5)) {
      plateGrid.splat(sag, at, radius, 7 * radius * clamp(rugged[site], 0.12, 0.6));
      at = plateGrid.walk(at, heading(at, angle), 1.2 * radius);
    }
  }
  return [floor, roughness, drowning, sag];
}

function startOf({ plateGrid, seed, mouths }: PlanInputs, inland: Float32Array, steepness: Float32Array): Float32Array {
  // A single river starts with a winding groove, from its mouth through its centre.
  const across = vec3d.normalize(
    vec3d.cross(
      CENTRE,
      plateGrid.points[
        Math.max(
          inland.findIndex((depth) => depth < 0),
          0,
        )
      ],
    ),
  );
  const groove = (point: Vector): number =>
    Math.abs(vec3d.dot(plateGrid.warp(point, 3.5, 0.2, seed + 170), across)) / plateGrid.unit;
  const form = mouths === 1 ? plateGrid.field((point) => 4 * groove(point)) : blur(plateGrid, steepness, 3);
  return plateGrid.field(
    (point, index) =>
      0.1 * (Math.max(inland[index], 0) + form[index] + 0.15 + 0.1 * plateGrid.noise(point, 7, 4, seed + 160, 0.7)),
  );
}

export async function planWorld(
  recipe: FullRecipe,
  size: Size,
  pause: YieldToPage = async () => {},
): Promise<WorldPlan> {
  const preset: Preset = PRESETS[recipe.preset];
  const { landPercent, plates: plateCount, agePercent } = recipe.parameters;
  const seed = seedFrom(recipe.seed);
  const plateGrid = new PlateGrid(size, preset.planet === true);
  const landShare = landPercent / 100;
  const landPlates = landShare === 1 ? plateCount : Math.ceil((plateCount + 1) / 2);
  const cuts = Array.from(
    { length: Math.min(landPlates, plateCount) - 1 },
    (_, i) => preset.cuts[i % preset.cuts.length],
  );
  const continents = await breakUp(
    plateGrid,
    { ...preset, cuts, landShare: landShare === 1 ? 1 : Math.min(landShare * (1 + DROWNED), (1 + landShare) / 2) },
    seed,
    pause,
  );
  await pause();
  const plates = dividePlates(
    plateGrid,
    continents,
    plateCount - continents.angularVelocities.length,
    preset.belt,
    seed,
  );
  await pause();
  const edges = findEdges(plateGrid, plates);
  const features = await buildFeatures(plateGrid, plates, edges, preset.belt, preset.hotspots, seed, pause);
  const basins = Math.round(recipe.parameters.extentKm / (preset.basinKm ?? 0));
  const setting = { plateGrid, preset, seed, features, mouths: preset.tableland ? 1 : clamp(basins, 1, MOST_MOUTHS) };

  await pause();
  const land = withIslands(setting, plates.crust);
  if (recipe.sketch) {
    const drawn = traceSketch(plateGrid, recipe.sketch, seed);
    for (let index = 0; index < land.length; index++) {
      const [sea, solid] = [drawn.sea[index], drawn.land[index]];
      if (sea + solid > 0.5) land[index] = solid - 0.6 * sea;
      // Drawn land is lowland unless it is drawn as mountains.
      for (const raised of [features.ranges, features.plateaus, features.arcs, features.volcanoes])
        raised[index] *= 1 - solid;
      features.ranges[index] += drawn.mountains[index];
    }
  }
  const carvedShare = land.every((own) => own > 0) ? 1 : plateGrid.share((index) => land[index] > 0);
  if (carvedShare === 1) openMouths(setting, land);
  const inland = blur(
    plateGrid,
    plateGrid.depthIn((index) => land[index] > 0),
    1,
  ).map((depth, index) =>
    // Blurring would sink an islet, and close a mouth.
    land[index] > 0 ? Math.max(depth, 0.3 * plateGrid.cell) : Math.min(depth, -0.3 * plateGrid.cell),
  );
  await pause();
  const rock = rockOf(setting, agePercent / 100, inland);
  await pause();
  const shore = shoreOf(setting, inland, rock[0]);
  await pause();
  return {
    plateGrid,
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

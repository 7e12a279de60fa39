/** Turns strands, which run from cell to cell, into smooth curves that meander on gentle ground. */
import { hash } from '../core/hash.ts';
import { clamp, mix, smoothstep } from '../core/math.ts';
import type { Land } from './land.ts';
import { angleOf, bezier, distance, type Place, stations, toward } from './line.ts';
import { BENDS, carvedShare, gentleness, swingAt, WIDTHS_A_WAVE } from './meanders.ts';
import { riverWidthM, type ShapingParameters } from './parameters.ts';
import { Skeleton } from './skeleton.ts';
import type { Strand } from './strands.ts';
import { type Bead, untangle } from './untangle.ts';

/** In knots: enough to take the grid's steps out. */
const LEAST_SPREAD = 1.5;
/** The arms of a delta are young, and so straighter. */
const DISTRIBUTARY_VIGOUR = 0.5;
const BEADS_A_WAVE = 20;
const RADIANS_A_BEAD = 0.14;
/** Bends shorter than this share of the map's side, and than a cell, are left out: no picture would show them. */
const SHORTEST_BEND = 1 / 1500;
/** So are the shortest of the rest, until there are only so many waves for each cell of the map's side. */
const WAVES_A_CELL = 10;

export interface Vertex {
  readonly place: Place;
  readonly levelM: number;
  /** In m³/s. */
  readonly flow: number;
  /** How fully the river meanders here, from 0 to 1. */
  readonly winding: number;
}

export interface Winding extends Pick<ShapingParameters, 'meandersPercent' | 'riverWidthScale'> {
  /** Whether the bends wanted are those that are cut into the ground, or those that are drawn only. */
  readonly carved: boolean;
  /** The distance between a strand's points. */
  readonly stepM: number;
  forbids(place: Place, levelM: number): boolean;
}

interface Plan {
  readonly skeleton: Skeleton;
  readonly axis: readonly Place[];
  /** For each of `BENDS`, how vigorous it is at each knot. */
  readonly vigours: readonly (readonly number[])[];
  readonly wavelengthOf: (flow: number) => number;
}

function planCurves(land: Land, strands: readonly Strand[], winding: Winding): Plan {
  const { carved, stepM, meandersPercent, riverWidthScale } = winding;
  const skeleton = new Skeleton(land, strands);
  const shortestM = Math.min(SHORTEST_BEND * land.scale.extentM, land.cellM);
  const wavelengthOf = (flow: number): number =>
    Math.max(WIDTHS_A_WAVE * riverWidthM(flow, riverWidthScale), shortestM / 2);
  const wavelengths = skeleton.flows.map(wavelengthOf);
  const smooth = skeleton.smoothed(wavelengths.map((length) => Math.max((0.1 * length) / stepM, LEAST_SPREAD)));
  const gentle = gentleness(land, skeleton, smooth, wavelengths, stepM);
  for (const [index, chain] of skeleton.chains.entries()) {
    if (strands[index].kind === 'distributary') for (const knot of chain.slice(1)) gentle[knot] *= DISTRIBUTARY_VIGOUR;
  }
  const wavesFrom = (leastM: number): number =>
    wavelengths.reduce((waves, loopM, knot) => {
      const shortest = BENDS.find((bend) => bend.length * loopM > leastM);
      return shortest && gentle[knot] > 0 ? waves + stepM / (shortest.length * loopM) : waves;
    }, 0);
  let shownM = shortestM;
  while (wavesFrom(shownM) > WAVES_A_CELL * Math.sqrt(land.heights.length)) shownM *= 1.3;
  const vigours = BENDS.map((bend) =>
    wavelengths.map((loopM, knot) => {
      const share = carvedShare(land, bend.length * loopM);
      const shown = smoothstep(1, 1.2, (bend.length * loopM) / shownM);
      return (meandersPercent / 100) * gentle[knot] * shown * (carved ? share : 1 - share);
    }),
  );
  if (!carved) return { skeleton, axis: smooth, vigours, wavelengthOf };
  // New bends take the place of the old, or they would be laid on one another.
  const spreads = wavelengths.map((length, knot) => Math.max((0.4 * length * vigours[0][knot]) / stepM, LEAST_SPREAD));
  return { skeleton, axis: skeleton.smoothed(spreads), vigours, wavelengthOf };
}

/** Bézier curves through the knots of one strand, with its meanders beside them. `steps` says which knot each bead is past. */
function thread(plan: Plan, strand: Strand, chain: readonly number[], beads: Bead[], steps: number[]): void {
  const { skeleton, axis, vigours, wavelengthOf } = plan;
  const last = chain.length - 1;
  const headings = chain.map((knot, i) => {
    const linked = (other: number | undefined): boolean => other !== undefined && !skeleton.crossesSeam(knot, other);
    const before = i > 0 ? chain[i - 1] : skeleton.below[knot] === chain[1] ? skeleton.above[knot] : -1;
    const after = i < last ? chain[i + 1] : skeleton.above[knot] === chain[i - 1] ? skeleton.below[knot] : -1;
    const [a, b] = [before, after].map((other) => axis[other >= 0 && linked(other) ? other : knot]);
    return angleOf(a, b);
  });
  const along = stations(chain.map((knot) => axis[knot]));
  // By a coarse place, so that a small change of the ground does not deal the bends anew.
  const seed = hash(strand.points[last][0] >> 4, strand.points[last][1] >> 4, strand.order);
  const loose = (i: number): boolean =>
    !skeleton.crossesSeam(chain[i - 1], chain[i]) && (i < last || strand.end === 'river');
  // A side stream straightens before it joins, or its loops would touch the larger river's bank.
  const joinedM = 0.5 * Math.max(wavelengthOf(skeleton.flows[chain[last]]) - wavelengthOf(strand.flows[last]), 1e-6);
  const loops = [0];
  for (let i = 1; i <= last; i++) {
    loops.push(loops[i - 1] + (loose(i) ? (along[i] - along[i - 1]) / wavelengthOf(strand.flows[i - 1]) : 0));
  }

  beads.push({
    from: chain[0],
    to: chain[0],
    share: 1,
    axis: axis[chain[0]],
    swing: [0, 0],
    solid: false,
    ashore: false,
  });
  steps.push(0);
  for (let i = 1; i <= last; i++) {
    const [from, to] = [chain[i - 1], chain[i]];
    const [a, d] = [axis[from], axis[to]];
    const [b, c] = [toward(a, headings[i - 1], distance(a, d) / 3), toward(d, headings[i], -distance(a, d) / 3)];
    const turn = ((headings[i] - headings[i - 1] + 3 * Math.PI) % (2 * Math.PI)) - Math.PI;
    const shortest = BENDS.find((_, k) => vigours[k][from] + vigours[k][to] > 0.1);
    const forBends = shortest ? (BEADS_A_WAVE * (loops[i] - loops[i - 1])) / shortest.length : 0;
    const pieces = loose(i) ? Math.ceil(Math.max(forBends, Math.min(Math.abs(turn) / RADIANS_A_BEAD, 5), 1)) : 1;
    const solid = !skeleton.crossesSeam(from, to);
    for (let piece = 1; piece <= pieces; piece++) {
      const share = piece / pieces;
      const loop = share === 1 ? loops[i] : mix(loops[i - 1], loops[i], share);
      const loopM = wavelengthOf(mix(strand.flows[i - 1], strand.flows[i], share));
      const calm = smoothstep(0, joinedM, along[last] - mix(along[i - 1], along[i], share));
      let [ahead, right] = [0, 0];
      for (const [k, bend] of BENDS.entries()) {
        const vigour = calm * mix(vigours[k][from], vigours[k][to], share);
        if (vigour === 0) continue;
        const radians = (2 * Math.PI) / bend.length;
        const swing = swingAt(bend, radians * loop, radians * loops[last], vigour, (seed + 4 * k) >>> 0);
        ahead += bend.length * loopM * swing[0];
        right += bend.length * loopM * swing[1];
      }
      const [east, south] = [Math.cos(headings[i - 1] + share * turn), Math.sin(headings[i - 1] + share * turn)];
      beads.push({
        from,
        to,
        share,
        axis: share === 1 ? d : [bezier(a[0], b[0], c[0], d[0], share), bezier(a[1], b[1], c[1], d[1], share)],
        swing: [ahead * east - right * south, ahead * south + right * east],
        solid,
        ashore: loose(i),
      });
      steps.push(i - 1 + share);
    }
  }
}

/** A curve for each strand. Each ends exactly where the next starts, and none crosses another or what is forbidden. */
export function windStrands(land: Land, strands: readonly Strand[], winding: Winding): Vertex[][] {
  const plan = planCurves(land, strands, winding);
  const { skeleton, vigours, wavelengthOf } = plan;
  const beads: Bead[] = [];
  const steps: number[] = [];
  const ends = strands.map((strand, index) => {
    thread(plan, strand, skeleton.chains[index], beads, steps);
    return beads.length;
  });
  const places = untangle(skeleton, beads, {
    stepM: winding.stepM,
    fades: skeleton.flows.map((flow) => Math.max((0.4 * wavelengthOf(flow)) / winding.stepM, 1.5)),
    forbids: (place, knot) => winding.forbids(place, skeleton.levelsM[knot]),
  });
  return strands.map(({ points, flows }, index) => {
    const first = ends[index - 1] ?? 0;
    return places.slice(first, ends[index]).map((place, offset) => {
      const { from, to, share } = beads[first + offset];
      const [before, after] = [Math.floor(steps[first + offset]), Math.ceil(steps[first + offset])];
      const [high, low] = [points[before][2], points[after][2]];
      return {
        place,
        levelM: clamp(mix(high, low, share), low, high),
        flow: mix(flows[before], flows[after], share),
        winding: Math.min(Math.max(...vigours.map((own) => mix(own[from], own[to], share))), 1),
      };
    });
  });
}

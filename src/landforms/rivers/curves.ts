/** Turns reaches, which run from cell to cell, into smooth curves that meander on gentle ground. */
import { hash } from '../../core/hash.ts';
import { clamp, mix, smoothstep } from '../../core/math.ts';
import { CurvePoints } from './curve-points.ts';
import type { Land } from './land.ts';
import { angleOf, bezier, distance, type MetrePoint, stations, toward } from './line.ts';
import { BENDS, carvedShare, gentleness, swingAt, WIDTHS_A_WAVE } from './meanders.ts';
import { riverWidthM, type ShapingParameters } from './parameters.ts';
import { placeIn, Skeleton } from './skeleton.ts';
import type { TracedReach } from './traced-reaches.ts';
import { untangle } from './untangle.ts';

/** In knots: enough to take the grid's steps out. */
const LEAST_SPREAD = 1.5;
/** The arms of a delta are young, and so straighter. */
const DISTRIBUTARY_VIGOUR = 0.5;
const POINTS_A_WAVE = 20;
const RADIANS_A_POINT = 0.14;
/** Bends shorter than this share of the map's side, and than a cell, are left out: no picture would show them. */
const SHORTEST_BEND = 1 / 1500;
/** So are the shortest of the rest, until there are only so many waves for each cell of the map's side. */
const WAVES_A_CELL = 10;

export interface Vertex {
  readonly place: MetrePoint;
  readonly levelM: number;
  /** In m³/s. */
  readonly flow: number;
  /** How fully the river meanders here, from 0 to 1. */
  readonly winding: number;
}

export interface CurveOptions extends Pick<ShapingParameters, 'meandersPercent' | 'riverWidthScale'> {
  /** Whether the bends wanted are those that are cut into the ground, or those that are drawn only. */
  readonly carved: boolean;
  /** The distance between a reach's points. */
  readonly stepM: number;
  forbids(place: MetrePoint, levelM: number): boolean;
}

interface CurveContext {
  readonly skeleton: Skeleton;
  /** East and south for each knot. */
  readonly axis: Float64Array;
  /** For each of `BENDS`, how vigorous it is at each knot. */
  readonly vigours: readonly Float64Array[];
  readonly wavelengthOf: (flow: number) => number;
}

function planCurves(land: Land, tracedReaches: readonly TracedReach[], winding: CurveOptions): CurveContext {
  const { carved, stepM, meandersPercent, riverWidthScale } = winding;
  const skeleton = new Skeleton(land, tracedReaches);
  const shortestM = Math.min(SHORTEST_BEND * land.scale.extentM, land.cellM);
  const wavelengthOf = (flow: number): number =>
    Math.max(WIDTHS_A_WAVE * riverWidthM(flow, riverWidthScale), shortestM / 2);
  const wavelengths = skeleton.flows.map(wavelengthOf);
  const smooth = skeleton.smoothed(wavelengths.map((length) => Math.max((0.1 * length) / stepM, LEAST_SPREAD)));
  const gentle = gentleness(land, skeleton, smooth, wavelengths, stepM);
  for (const [index, chain] of skeleton.chains.entries()) {
    if (tracedReaches[index].kind === 'distributary')
      for (const knot of chain.slice(1)) gentle[knot] *= DISTRIBUTARY_VIGOUR;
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

/** How a reach's axis runs, by knot. */
interface Layout {
  readonly headings: readonly number[];
  /** In metres, and in loops, from its start. */
  readonly along: readonly number[];
  readonly loops: readonly number[];
  /** Into how many pieces the way from the knot before is cut. */
  readonly pieces: readonly number[];
}

function turnOf(from: number, to: number): number {
  return ((to - from + 3 * Math.PI) % (2 * Math.PI)) - Math.PI;
}

/** Whether the way to a knot may bend. */
function isLoose(skeleton: Skeleton, { end }: TracedReach, chain: readonly number[], i: number): boolean {
  return !skeleton.crossesSeam(chain[i - 1], chain[i]) && (i < chain.length - 1 || end === 'river');
}

function layOut(
  { skeleton, axis, vigours, wavelengthOf }: CurveContext,
  tracedReach: TracedReach,
  chain: readonly number[],
): Layout {
  const last = chain.length - 1;
  const headings = chain.map((knot, i) => {
    const linked = (other: number | undefined): boolean => other !== undefined && !skeleton.crossesSeam(knot, other);
    const before = i > 0 ? chain[i - 1] : skeleton.below[knot] === chain[1] ? skeleton.above[knot] : -1;
    const after = i < last ? chain[i + 1] : skeleton.above[knot] === chain[i - 1] ? skeleton.below[knot] : -1;
    const [a, b] = [before, after].map((other) => placeIn(axis, other >= 0 && linked(other) ? other : knot));
    return angleOf(a, b);
  });
  const along = stations(chain.map((knot) => placeIn(axis, knot)));
  const [loops, pieces] = [[0], [1]];
  for (let i = 1; i <= last; i++) {
    const loose = isLoose(skeleton, tracedReach, chain, i);
    loops.push(loops[i - 1] + (loose ? (along[i] - along[i - 1]) / wavelengthOf(tracedReach.flows[i - 1]) : 0));
    const shortest = BENDS.find((_, k) => vigours[k][chain[i - 1]] + vigours[k][chain[i]] > 0.1);
    const forBends = shortest ? (POINTS_A_WAVE * (loops[i] - loops[i - 1])) / shortest.length : 0;
    const forTurn = Math.min(Math.abs(turnOf(headings[i - 1], headings[i])) / RADIANS_A_POINT, 5);
    pieces.push(loose ? Math.ceil(Math.max(forBends, forTurn, 1)) : 1);
  }
  return { headings, along, loops, pieces };
}

/** Bézier curves through the knots of one reach, with its meanders beside them. */
function thread(
  plan: CurveContext,
  tracedReach: TracedReach,
  chain: readonly number[],
  layout: Layout,
  curvePoints: CurvePoints,
): void {
  const { skeleton, axis, vigours, wavelengthOf } = plan;
  const { headings, along, loops, pieces } = layout;
  const last = chain.length - 1;
  // By a coarse place, so that a small change of the ground does not deal the bends anew.
  const seed = hash(tracedReach.points[last][0] >> 4, tracedReach.points[last][1] >> 4, tracedReach.order);
  // A side stream straightens before it joins, or its loops would touch the larger river's bank.
  const joinedM =
    0.5 * Math.max(wavelengthOf(skeleton.flows[chain[last]]) - wavelengthOf(tracedReach.flows[last]), 1e-6);
  const [head] = chain;
  curvePoints.add({
    from: head,
    to: head,
    share: 1,
    step: 0,
    axis: placeIn(axis, head),
    swing: [0, 0],
    solid: false,
    ashore: false,
  });
  for (let i = 1; i <= last; i++) {
    const [from, to] = [chain[i - 1], chain[i]];
    const [a, d] = [placeIn(axis, from), placeIn(axis, to)];
    const [b, c] = [toward(a, headings[i - 1], distance(a, d) / 3), toward(d, headings[i], -distance(a, d) / 3)];
    const turn = turnOf(headings[i - 1], headings[i]);
    const ashore = isLoose(skeleton, tracedReach, chain, i);
    const solid = !skeleton.crossesSeam(from, to);
    for (let piece = 1; piece <= pieces[i]; piece++) {
      const share = piece / pieces[i];
      const loop = share === 1 ? loops[i] : mix(loops[i - 1], loops[i], share);
      const loopM = wavelengthOf(mix(tracedReach.flows[i - 1], tracedReach.flows[i], share));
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
      curvePoints.add({
        from,
        to,
        share,
        step: i - 1 + share,
        axis: share === 1 ? d : [bezier(a[0], b[0], c[0], d[0], share), bezier(a[1], b[1], c[1], d[1], share)],
        swing: [ahead * east - right * south, ahead * south + right * east],
        solid,
        ashore,
      });
    }
  }
}

/** The curve points of all reaches, and where each reach's end. */
function threadAll(
  plan: CurveContext,
  tracedReaches: readonly TracedReach[],
): { curvePoints: CurvePoints; ends: number[] } {
  const { chains } = plan.skeleton;
  const layouts = tracedReaches.map((tracedReach, index) => layOut(plan, tracedReach, chains[index]));
  const curvePoints = new CurvePoints(
    layouts.reduce((all, { pieces }) => pieces.reduce((sum, own) => sum + own, all), 0),
  );
  const ends = tracedReaches.map((tracedReach, index) => {
    thread(plan, tracedReach, chains[index], layouts[index], curvePoints);
    return curvePoints.count;
  });
  return { curvePoints, ends };
}

/**
 * A curve for each reach, made when it is asked for. Each ends exactly where the next starts, and none crosses another
 * or what is forbidden.
 */
export function curveReaches(
  land: Land,
  tracedReaches: readonly TracedReach[],
  winding: CurveOptions,
): (tracedReach: number) => Vertex[] {
  const plan = planCurves(land, tracedReaches, winding);
  const { skeleton, vigours, wavelengthOf } = plan;
  const { curvePoints, ends } = threadAll(plan, tracedReaches);
  const places = untangle(skeleton, curvePoints, {
    stepM: winding.stepM,
    fades: skeleton.flows.map((flow) => Math.max((0.4 * wavelengthOf(flow)) / winding.stepM, 1.5)),
    forbids: (place, knot) => winding.forbids(place, skeleton.levelsM[knot]),
  });
  return (index) => {
    const { points, flows } = tracedReaches[index];
    const curve: Vertex[] = [];
    for (let curvePoint = ends[index - 1] ?? 0; curvePoint < ends[index]; curvePoint++) {
      const [from, to, share] = [
        curvePoints.from[curvePoint],
        curvePoints.to[curvePoint],
        curvePoints.share[curvePoint],
      ];
      const [before, after] = [Math.floor(curvePoints.step[curvePoint]), Math.ceil(curvePoints.step[curvePoint])];
      const [high, low] = [points[before][2], points[after][2]];
      const vigour = vigours.reduce((most, own) => Math.max(most, mix(own[from], own[to], share)), -Infinity);
      curve.push({
        place: placeIn(places, curvePoint),
        levelM: clamp(mix(high, low, share), low, high),
        flow: mix(flows[before], flows[after], share),
        winding: Math.min(vigour, 1),
      });
    }
    return curve;
  };
}

/** Cuts meanders into the ground, each a little deeper than the channel that it replaces, so that the water takes it. */
import { mix, smoothstep } from '../../core/math.ts';
import { curveReaches, type Vertex } from './curves.ts';
import type { Earthworks } from './earthworks.ts';
import type { ExistingWater } from './existing-water.ts';
import { distance, type MetrePoint } from './line.ts';
import { WIDTHS_A_WAVE } from './meanders.ts';
import { riverWidthM, type ShapingParameters } from './parameters.ts';
import { reachBelow, type TracedReach } from './traced-reaches.ts';
import type { CrossSection } from './valley-segments.ts';

/** As shares of the relief: the least depth of a new channel, and the most that a loop may bite into a hillside. */
const DEPTH = 0.0012;
const HIGHEST_BLUFF = 0.014;
/** Less winding than this is not worth cutting. */
const LEAST_WINDING = 0.03;

interface Ends {
  /** The bed of what a curve ends in, and the level of the sea, lake or edge that its water comes to at last. */
  readonly endM: number;
  readonly baseM: number;
  /** It starts at a lake, whose rim must stand. */
  readonly spills: boolean;
}

/** A curve's vertices, with the new bed as their level. */
function deepened(
  works: Earthworks,
  curve: readonly Vertex[],
  { endM, baseM, spills }: Ends,
  widthScale: number,
): Vertex[] {
  const { scale, leastDropM, cellM } = works.land;
  const bedded = [{ ...curve[curve.length - 1], levelM: endM }];
  for (let i = curve.length - 2, gradient = 0; i >= 0; i--) {
    const { place, levelM, flow, winding } = curve[i];
    const loopM = WIDTHS_A_WAVE * riverWidthM(flow, widthScale);
    const stepM = distance(place, curve[i + 1].place);
    gradient = mix(gradient, (levelM - curve[i + 1].levelM) / (stepM || 1), Math.min(stepM / loopM, 0.5));
    const share =
      smoothstep(LEAST_WINDING, 0.25, winding) *
      (spills ? smoothstep(2, 6, distance(place, curve[0].place) / cellM) : 1);
    const depthM = share * (DEPTH * scale.reliefM + gradient * (0.3 * loopM + 2 * cellM));
    const wantedM = Math.max(levelM - depthM, mix(baseM, levelM, 0.4));
    bedded.push({
      ...curve[i],
      levelM: Math.min(Math.max(wantedM, bedded[bedded.length - 1].levelM + leastDropM), levelM),
    });
  }
  return bedded.reverse();
}

/** The parts of a curve that wind. */
function stretchesOf(works: Earthworks, curve: readonly Vertex[], widthScale: number): CrossSection[][] {
  const { land } = works;
  const stretches: CrossSection[][] = [[]];
  for (const [i, { place, levelM, flow }] of curve.entries()) {
    const winds = curve.slice(Math.max(i - 2, 0), i + 2).some(({ winding }) => winding > LEAST_WINDING);
    if (!winds || (i > 0 && land.acrossSeam(place, curve[i - 1].place))) stretches.push([]);
    if (!winds) continue;
    stretches[stretches.length - 1].push({
      place,
      bedM: Math.max(levelM, land.seaM + land.leastDropM),
      floorM: 0.6 * riverWidthM(flow, widthScale),
      slope: 1.5 * land.gentleSlope,
    });
  }
  return stretches.filter((stretch) => stretch.length > 1);
}

/** Returns each reach's curve, with its bed as its level. */
export async function cutMeanders(
  works: Earthworks,
  waters: ExistingWater,
  parameters: ShapingParameters,
): Promise<Vertex[][]> {
  const { land } = works;
  const { tracedReaches, stepM } = waters;
  const { reliefM } = land.scale;
  const forbids = (place: MetrePoint, levelM: number): boolean => {
    const aboveM = land.heightAt(place) - levelM;
    const wet = !land.isDry(land.cellAt(place)) || waters.lakeAt(place) !== undefined;
    return wet || aboveM > HIGHEST_BLUFF * reliefM + land.gentleSlope * 2 * stepM || aboveM < -4 * DEPTH * reliefM;
  };
  const curveOf = curveReaches(land, tracedReaches, { ...parameters, carved: true, stepM, forbids });
  const curves = tracedReaches.map((_, index) => curveOf(index));

  const bases = new Map<TracedReach, number>();
  for (const first of tracedReaches) {
    const waiting: TracedReach[] = [];
    for (let own: TracedReach | undefined = first; own && !bases.has(own); own = reachBelow(tracedReaches, own))
      waiting.push(own);
    for (const tracedReach of waiting.reverse()) {
      const [below, curve] = [reachBelow(tracedReaches, tracedReach), curves[tracedReach.id - 1]];
      const endM = (below ? curves[below.id - 1][0] : curve[curve.length - 1]).levelM;
      const baseM = (below && bases.get(below)) ?? endM;
      bases.set(tracedReach, baseM);
      const spills = waters.lakeAt(curve[0].place) !== undefined;
      curves[tracedReach.id - 1] = deepened(works, curve, { endM, baseM, spills }, parameters.riverWidthScale);
    }
  }

  await works.cut(curves.flatMap((curve) => stretchesOf(works, curve, parameters.riverWidthScale)));
  return curves;
}

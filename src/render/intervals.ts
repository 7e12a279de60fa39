/** The round numbers of a map: its height bands, its contours and its scale bar. */
import { meanCellSizeM } from '../core/grid.ts';
import type { SceneState } from './scene.ts';

/** The land has at least this many bands. */
const BANDS = 7;
/** Contours are chosen to lie about this far apart on an ordinary slope. */
const CONTOUR_PIXELS = 6;

/** The largest of 1, 2 or 5 times a power of ten that is no more than `value`. */
export function roundDown(value: number): number {
  const power = 10 ** Math.floor(Math.log10(value) + 1e-9);
  return Number((power * ([5, 2].find((step) => step * power <= value * (1 + 1e-9)) ?? 1)).toPrecision(1));
}

/** The lowest and the highest land. */
export function landOf({
  heights,
  terrain: { parameters },
}: Pick<SceneState, 'heights' | 'terrain'>): [lowM: number, highM: number] {
  const lowM = Math.max(heights.min || 0, parameters.sea ? parameters.seaLevelM : -Infinity);
  return [lowM, Math.max(heights.max || 0, lowM)];
}

/** A flat map is given a range, for what is sculpted on it. */
export function reliefOf(viewState: SceneState): number {
  const [lowM, highM] = landOf(viewState);
  return highM - lowM || 10 * meanCellSizeM(viewState.terrain.grid);
}

/** The depth at which inland water has its darkest colour. On a wide map, a cell is far more than any lake is deep. */
export function deepWaterM(viewState: SceneState): number {
  const cellM = meanCellSizeM(viewState.terrain.grid);
  return (
    viewState.deepestM ||
    (viewState.process.teaching ? 2 * cellM : Math.min(cellM, Math.max(0.05 * reliefOf(viewState), 5)))
  );
}

export function bandM(viewState: SceneState): number {
  return roundDown(reliefOf(viewState) / BANDS);
}

/** Finer as the map is enlarged. A band's edge is always a contour. */
export function contourM(viewState: SceneState): number {
  const { width, height } = viewState.terrain.grid;
  const pixels = Math.max(width, height) * viewState.camera.pixelsPerUnit;
  const wantedM = (reliefOf(viewState) * 8 * CONTOUR_PIXELS) / pixels;
  const band = bandM(viewState);
  const round = [1, 2, 4, 5, 10, 20, 25, 50]
    .map((parts) => band / parts)
    .filter((m) => Math.abs(roundDown(m) / m - 1) < 1e-6);
  return roundDown(round.findLast((m) => m >= wantedM) ?? band);
}

/** A round length that takes at most `pixels` at the camera's target. */
export function scaleBar({ camera, terrain }: SceneState, pixels: number): { lengthM: number; pixels: number } {
  const pixelM = meanCellSizeM(terrain.grid) / camera.pixelsPerUnit;
  const lengthM = roundDown(pixels * pixelM);
  return { lengthM, pixels: lengthM / pixelM };
}

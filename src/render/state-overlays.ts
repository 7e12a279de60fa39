/** The overlays that show the cells as they stand: the ground, and the water that runs on it. */
import { meanCellSizeM } from '../core/grid.ts';
import { stepSeconds } from '../processes/storm/coefficients.ts';
import { bandM, landOf, reliefOf, roundDown } from './intervals.ts';
import { codes, type Overlay, PAPER, ramp, SOURCES, ticks } from './overlay.ts';
import type { SceneState } from './scene.ts';

const LAND = ramp(
  [126, 168, 116, 255],
  [176, 198, 132, 255],
  [230, 222, 160, 255],
  [220, 184, 126, 255],
  [186, 142, 108, 255],
  [196, 176, 164, 255],
  [246, 244, 240, 255],
);
const SLOPE = ramp(
  [240, 240, 222, 255],
  [250, 214, 110, 255],
  [236, 128, 58, 255],
  [176, 44, 70, 255],
  [62, 20, 84, 255],
);
const DEPTH = ramp(PAPER, [176, 218, 214, 255], [84, 170, 208, 255], [34, 100, 178, 255], [12, 32, 100, 255]);
const SPEED = ramp(
  [24, 22, 54, 255],
  [62, 72, 140, 255],
  [36, 146, 140, 255],
  [116, 206, 88, 255],
  [252, 236, 70, 255],
);
const LOAD = ramp(PAPER, [238, 202, 120, 255], [214, 134, 50, 255], [150, 66, 24, 255], [70, 26, 14, 255]);
const CHANGE = ramp([140, 22, 34, 255], [226, 126, 90, 255], PAPER, [104, 168, 208, 255], [20, 66, 150, 255]);

/** Simple's units are made up. */
function captioned(name: string, unit: string, { process }: SceneState): string {
  return process.teaching ? name : `${name}, ${unit}`;
}

/** On a scale of powers, from `most` down to `span` times less. */
function powers(
  source: number,
  name: string,
  unit: string,
  shades: typeof LAND,
  span: number,
  most: (viewState: SceneState) => number,
): Overlay {
  return {
    source,
    hidesWater: true,
    range: (viewState) => [Math.log2(most(viewState) / span), Math.log2(most(viewState))],
    palette: (code) => shades(code / 255),
    keys: (range, viewState) => [
      { caption: captioned(name, unit, viewState), codes: codes(0, 255), labels: ticks(range, (tick) => 2 ** tick) },
    ],
  };
}

function cellM({ terrain }: SceneState): number {
  return meanCellSizeM(terrain.grid);
}

export const STATE_OVERLAYS = {
  height: {
    source: SOURCES.HEIGHT,
    range(viewState) {
      const [[lowM], band] = [landOf(viewState), bandM(viewState)];
      const first = Math.floor(lowM / band);
      // An even count puts the middle label on a band's edge.
      return [first * band, (first + 2 * Math.ceil(((lowM + reliefOf(viewState)) / band - first) / 2)) * band];
    },
    palette: (code) => LAND(code / 255),
    keys([low, high], viewState) {
      const count = Math.round((high - low) / bandM(viewState));
      const labels = [low, (low + high) / 2, high].map((tick) => tick.toLocaleString('en'));
      return [
        { caption: captioned('Height', 'm', viewState), codes: codes(127 / count, 255 - 127 / count, count), labels },
      ];
    },
  },
  slope: {
    source: SOURCES.SLOPE,
    hidesWater: true,
    range: ({ exaggeration }) => [0, exaggeration > 8 ? 6 : exaggeration > 3 ? 20 : 60],
    palette: (code) => SLOPE(code / 255),
    keys: (range) => [{ caption: 'Slope, °', codes: codes(0, 255), labels: ticks(range, (tick) => tick) }],
  },
  depth: powers(
    SOURCES.DEPTH,
    'Water depth',
    'm',
    DEPTH,
    400,
    (viewState) => viewState.deepestM || roundDown((viewState.process.teaching ? 2 : 0.5) * cellM(viewState)),
  ),
  speed: powers(SOURCES.SPEED, 'Water speed', 'm/s', SPEED, 25, (viewState) =>
    roundDown(cellM(viewState) * (viewState.process.teaching ? 1 : 1 / stepSeconds(viewState.terrain.grid))),
  ),
  sediment: powers(SOURCES.LOAD, 'Sediment in the water', 'm', LOAD, 1e4, (viewState) =>
    roundDown(0.1 * cellM(viewState)),
  ),
  change: {
    source: SOURCES.CHANGE,
    hidesWater: true,
    // In roots of a metre.
    range(viewState) {
      const root = Math.sqrt(
        roundDown((viewState.process.water && !viewState.process.teaching ? 0.04 : 0.15) * reliefOf(viewState)),
      );
      return [-root, root];
    },
    palette: (code) => CHANGE(code / 255),
    keys: (range, viewState) => [
      {
        caption: captioned('Ground lost and gained', 'm', viewState),
        codes: codes(0, 255),
        labels: ticks(range, (tick) => tick * Math.abs(tick)),
      },
    ],
  },
} as const satisfies Record<string, Overlay>;

import { InputError } from '../../core/errors.ts';
import { checkGrid, checkSize, type Grid } from '../../core/grid.ts';
import { checkValue, withChanges } from '../../domain/parameters.ts';
import { WORLD_PARAMETERS, type WorldParameters } from './parameters.ts';
import { PRESETS, type Preset, type PresetName } from './presets.ts';
import { checkSketch, type Sketch } from './sketch.ts';

/** All that decides a world. The size decides only its detail, and its shape. */
export interface Recipe {
  /** By default, `island`. */
  readonly preset?: PresetName;
  /** Any text; a number is the same seed as its digits. By default, 1. */
  readonly seed?: string | number;
  /** By default, 1024. */
  readonly width?: number;
  /** By default the width, or for a planet half of it. */
  readonly height?: number;
  /** Changes to the preset's own. */
  readonly parameters?: Partial<WorldParameters>;
  readonly sketch?: Sketch;
}

export interface FullRecipe extends Required<Omit<Recipe, 'sketch'>>, Pick<Recipe, 'sketch'> {
  readonly seed: string;
  readonly parameters: WorldParameters;
}

export const PRESET_PARAMETER = {
  label: 'Preset',
  choices: Object.keys(PRESETS) as PresetName[],
  default: 'island',
  help: 'The kind of world. Choosing one sets the sliders below to suit it.',
} as const;

const EQUATOR_KM = 40_075;

export function isPlanet(preset: PresetName): boolean {
  return (PRESETS[preset] as Preset).planet === true;
}

/** The map's grid, at any size. */
export function gridOf(
  { preset, parameters, ...recipe }: FullRecipe,
  width = recipe.width,
  height = recipe.height,
): Grid {
  const cellM = (1000 * parameters.extentKm) / Math.max(recipe.width, recipe.height);
  const cellSizeM = [(cellM * recipe.width) / width, (cellM * recipe.height) / height] as const;
  if (!isPlanet(preset)) return { width, height, cellSizeM };
  const radiusM = (1000 * parameters.extentKm) / (2 * Math.PI);
  // The Earth's size gets its usual system, which every program knows. 32767 is "user-defined".
  const sphere = {
    GeographicTypeGeoKey: 32767,
    GeogGeodeticDatumGeoKey: 32767,
    GeogEllipsoidGeoKey: 32767,
    GeogAngularUnitsGeoKey: 9102,
    GeogSemiMajorAxisGeoKey: radiusM,
    GeogSemiMinorAxisGeoKey: radiusM,
  };
  const geoKeys = {
    GTModelTypeGeoKey: 2,
    ...(parameters.extentKm === EQUATOR_KM ? { GeographicTypeGeoKey: 4326 } : sphere),
  };
  return {
    width,
    height,
    cellSizeM,
    georeference: { origin: [-180, 90], step: [360 / width, 180 / height], frame: 'degrees', geoKeys },
  };
}

/** Fills in the defaults, and throws if anything is out of range. */
export function completeRecipe({ preset = 'island', seed = 1, width = 1024, sketch, ...recipe }: Recipe): FullRecipe {
  checkValue('preset', PRESET_PARAMETER, preset);
  const { height = isPlanet(preset) ? width / 2 : width } = recipe;
  if (isPlanet(preset) && (width !== 2 * height || width % 2 !== 0)) {
    throw new InputError(
      `A planet cannot be ${width}×${height}: it must be twice as wide as it is high, such as 2048×1024.`,
    );
  }
  checkSize(width, height);
  if (sketch) checkSketch(sketch);
  const parameters = withChanges(WORLD_PARAMETERS, PRESETS[preset].parameters, recipe.parameters ?? {});
  const full = { preset, seed: String(seed), width, height, parameters, sketch };
  checkGrid(gridOf(full));
  return full;
}

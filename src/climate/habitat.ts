/**
 * What decides a cell's biome, in one word: a byte for its temperature, a byte for the water in its soil, which is the
 * rain on it and what seeps from the rivers, and then what covers it.
 */
import { type FieldType, FLOATS, UINTS } from '../compute/field.ts';
import { definePass, eachCell } from '../compute/pass.ts';
import { clamp, mix } from '../core/math.ts';
import { PAINT_CONSTANTS, paintSampler, RAINFALL } from '../domain/paint.ts';
import { NO_GROUND, SEA } from '../drainage/routes.ts';
import { TEMPERATURE_CONSTANTS, temperatureC } from './temperature.ts';

/** These are also the ids of the classes that no table can replace. */
export const COVERS = { NOWHERE: 0, OCEAN: 1, LAKE: 2, RIVER: 3, LAND: 4 } as const;
export const COVER_SHIFT = 20;
const CODES = { COLDEST_C: -26, CODES_PER_C: 4, DRIEST_MM: 10, CODES_PER_DOUBLING: 22 } as const;
export const HABITAT_CONSTANTS = { ...TEMPERATURE_CONSTANTS, ...CODES } as const;

/** The cover's lane starts lower than its bits, so that no tolerance for the codes can excuse a wrong cover. */
export const HABITATS: FieldType<'r32uint'> = {
  format: 'r32uint',
  lanes: [0, 8, 16].map((shift) => ({ word: 0, shift, bits: 8, signed: false })),
};

export function habitatCode(temperature: number, waterMm: number): number {
  const byte = (code: number): number => Math.floor(clamp(code, 0, 255));
  const wetness = Math.log2(Math.max(waterMm / CODES.DRIEST_MM, 1)) * CODES.CODES_PER_DOUBLING;
  return byte((temperature - CODES.COLDEST_C) * CODES.CODES_PER_C) | (byte(wetness) << 8);
}

/** The middle of what has this code. */
export function habitatOf(code: number): { temperatureC: number; waterMm: number } {
  return {
    temperatureC: CODES.COLDEST_C + ((code & 255) + 0.5) / CODES.CODES_PER_C,
    waterMm: CODES.DRIEST_MM * 2 ** ((((code >> 8) & 255) + 0.5) / CODES.CODES_PER_DOUBLING),
  };
}

export const findHabitats = definePass({
  name: 'climate/find-habitats',
  constants: { ...HABITAT_CONSTANTS, ...PAINT_CONSTANTS, ...COVERS, COVER_SHIFT, SEA, NO_GROUND },
  fields: {
    routes: ['read', UINTS],
    surface: ['read', FLOATS],
    filled: ['read', FLOATS],
    discharge: ['read', FLOATS],
    seep: ['read', FLOATS],
    rainfall: ['read', RAINFALL],
    habitats: ['write', HABITATS],
  },
  uniforms: { latitudes: 'vec2f', baseM: 'f32', warmingC: 'f32', rainMm: 'f32', riverFlow: 'f32', shoalM: 'f32' },
  // A value on the line between two codes may take either.
  tolerance: 1,
  twin(context) {
    const { routes, surface, filled, discharge, seep, rainfall, habitats, p, width, height, rect } = context;
    const rainAt = paintSampler(rainfall, context, 0, 1);
    eachCell(rect, width, (index, x, y) => {
      const latitude = mix(p.latitudes[0], p.latitudes[1], (y + 0.5) / height);
      const code = habitatCode(
        temperatureC(latitude, surface[index] - p.baseM, p.warmingC),
        p.rainMm * rainAt(x, y) + seep[index],
      );
      const flowing = discharge[index] >= p.riverFlow ? COVERS.RIVER : COVERS.LAND;
      const inland = Math.fround(filled[index] - surface[index]) > p.shoalM ? COVERS.LAKE : flowing;
      const cover = routes[index] & NO_GROUND ? COVERS.NOWHERE : routes[index] & SEA ? COVERS.OCEAN : inland;
      habitats[index] = code | (cover << COVER_SHIFT);
    });
  },
});

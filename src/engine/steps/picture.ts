/** A picture as a step holds it. */
import { fromBase64, toBase64 } from '@exodus/bytes/base64.js';
import type { Picture } from '../../landforms/brushes/stamp.ts';
import type { StepPicture } from './step.ts';

/** It is even, so that the middle of a range has a code. */
const TOP_CODE = 65_534;

export function encodePicture({ width, height, values }: Picture): StepPicture {
  const range = [Math.min, Math.max].map((pick) => values.reduce((a, b) => pick(a, b)));
  const codes = new Uint16Array(
    values.map((value) => Math.round((TOP_CODE * (value - range[0])) / (range[1] - range[0]))),
  );
  return { width, height, range, values: toBase64(new Uint8Array(codes.buffer)) };
}

export function decodePicture({ width, height, range: [low, high], values }: StepPicture): Picture {
  const codes = new Uint16Array(fromBase64(values).slice().buffer);
  return {
    width,
    height,
    values: new Float32Array(codes).map((code) => low + (Math.min(code, TOP_CODE) * (high - low)) / TOP_CODE),
  };
}

import { SKETCH_LETTERS } from '../../api/worlds.ts';
import { InputError } from '../../core/errors.ts';

/** Blue is sea, green and yellow are land, and red and brown are mountains. Grey is a height, from black for sea. */
export function letterOfColour(red: number, green: number, blue: number, alpha: number): string {
  const { free, sea, land, mountains } = SKETCH_LETTERS;
  const [most, least] = [Math.max(red, green, blue), Math.min(red, green, blue)];
  if (alpha < 128) return free;
  if (most - least < 24) return most < 64 ? sea : most < 170 ? land : mountains;
  if (blue === most || (blue - red > 0.8 * (green - red) && red === least)) return sea;
  return green - least > 0.7 * (red - least) ? land : mountains;
}

/** A picture, stretched over so many letters. */
export async function sketchOfPicture(
  file: File,
  width: number,
  height: number,
): Promise<(x: number, y: number) => string> {
  const bitmap = await createImageBitmap(file, {
    resizeWidth: width,
    resizeHeight: height,
    resizeQuality: 'high',
  }).catch(() => {
    throw new InputError(`${file.name} is not a picture that the browser can read. Choose a PNG or a JPEG.`);
  });
  const context = new OffscreenCanvas(width, height).getContext('2d') as OffscreenCanvasRenderingContext2D;
  context.drawImage(bitmap, 0, 0);
  bitmap.close();
  const { data } = context.getImageData(0, 0, width, height);
  return (x, y) => {
    const first = 4 * (y * width + x);
    return letterOfColour(data[first], data[first + 1], data[first + 2], data[first + 3]);
  };
}

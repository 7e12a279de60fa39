/** OpenEXR's PIZ: 16-bit words, renumbered to those in use, put through a wavelet and Huffman-coded. */
import type { Size } from '../../core/grid.ts';
import { viewOf } from './png-chunks.ts';

const WORDS = 2 ** 16;
const MAX_CODE_BITS = 58;
/** In the table of code lengths, values from this one on are runs of unused symbols. */
const SHORT_RUN = 59;
const LONG_RUN = 63;
const HUFFMAN_HEADER_BYTES = 20;

/** Undefined unless the data holds exactly `count` words. */
function decodeHuffman(data: Uint8Array, count: number): Uint16Array | undefined {
  if (data.length < HUFFMAN_HEADER_BYTES) return undefined;
  // The last symbol repeats the word before it.
  const [first, repeat, , codedBits] = [0, 4, 8, 12].map((at) => viewOf(data).getUint32(at, true));
  if (repeat > WORDS) return undefined;
  let at = 8 * HUFFMAN_HEADER_BYTES;
  const bits = (length: number): number => {
    let value = 0;
    for (const end = at + length; at < end; at++) value = 2 * value + ((data[at >> 3] >> (~at & 7)) & 1);
    return value;
  };
  const symbols = Array.from({ length: MAX_CODE_BITS + 1 }, (): number[] => []);
  for (let symbol = first; symbol <= repeat; ) {
    const length = bits(6);
    if (length >= SHORT_RUN) symbol += length === LONG_RUN ? bits(8) + 6 : length - SHORT_RUN + 2;
    else symbols[length].push(symbol++);
  }
  // The codes of one length are consecutive, and longer ones come first.
  const starts = new Float64Array(MAX_CODE_BITS + 1);
  for (let length = MAX_CODE_BITS; length > 1; length--) {
    starts[length - 1] = Math.floor((starts[length] + symbols[length].length) / 2);
  }
  at = 8 * Math.ceil(at / 8);
  const end = at + codedBits;
  if (end > 8 * data.length) return undefined;

  const words = new Uint16Array(count);
  let written = 0;
  while (at < end && written < count) {
    let code = 0;
    let length = 0;
    do {
      code = 2 * code + ((data[at >> 3] >> (~at & 7)) & 1);
      at++;
      length++;
    } while (code < starts[length]);
    const symbol = symbols[length][code - starts[length]];
    if (symbol === undefined) return undefined;
    if (symbol !== repeat) words[written++] = symbol;
    else {
      const start = written;
      written += bits(8);
      words.fill(words[start - 1], start, written);
    }
  }
  return written === count && at === end ? words : undefined;
}

/** In place, on every `stride`th word. Up to 14 bits the arithmetic is signed, and above that it wraps. */
function undoWavelet(words: Uint16Array, { width, height }: Size, stride: number, narrow: boolean): void {
  const split = (low: number, high: number): void => {
    const detail = narrow ? (words[high] << 16) >> 16 : words[high];
    const second = words[low] - (detail >> 1);
    words[low] = second + detail - (narrow ? 0 : WORDS / 2);
    words[high] = second;
  };
  for (let span = 2 ** Math.floor(Math.log2(Math.min(width, height))); span >= 2; span /= 2) {
    const half = span / 2;
    const [right, down] = [half * stride, half * width * stride];
    for (let y = 0; y + half <= height; y += span) {
      for (let x = 0; x + half <= width; x += span) {
        const at = (y * width + x) * stride;
        const wide = x + span <= width;
        const tall = y + span <= height;
        if (tall) split(at, at + down);
        if (tall && wide) split(at + right, at + right + down);
        if (wide) split(at, at + right);
        if (tall && wide) split(at + down, at + down + right);
      }
    }
  }
}

/** One channel's samples, or undefined if the block is damaged. `pixel` counts the bytes before, in and after them. */
export function decodePiz(
  data: Uint8Array,
  block: Size,
  pixel: { readonly before: number; readonly own: number; readonly all: number },
): Uint8Array | undefined {
  if (data.length < 8) return undefined;
  const view = viewOf(data);
  const firstByte = view.getUint16(0, true);
  const bitmap = data.subarray(4, 4 + Math.max(view.getUint16(2, true) - firstByte + 1, 0));
  const used = [0];
  for (let bit = firstByte === 0 ? 1 : 0; bit < 8 * bitmap.length; bit++) {
    if ((bitmap[bit >> 3] >> (bit & 7)) & 1) used.push(8 * firstByte + bit);
  }
  const wordsIn = (bytes: number): number => (block.width * block.height * bytes) / 2;
  const all = decodeHuffman(data.subarray(8 + bitmap.length), wordsIn(pixel.all));
  if (!all) return undefined;
  const words = all.slice(wordsIn(pixel.before), wordsIn(pixel.before + pixel.own));
  const stride = pixel.own / 2;
  for (let lane = 0; lane < stride; lane++) undoWavelet(words.subarray(lane), block, stride, used.length <= 2 ** 14);
  for (let i = 0; i < words.length; i++) words[i] = used[words[i]];
  return new Uint8Array(words.buffer);
}

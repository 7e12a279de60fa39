const CLEAR = 256;
const END = 257;
const FIRST_FREE = 258;
const MIN_BITS = 9;
const MAX_BITS = 12;
const TABLE_SIZE = 1 << MAX_BITS;

/**
 * Decodes TIFF's LZW up to `length` bytes. The result is shorter if the stream ends early or holds an impossible code.
 * The geotiff library's decoder accepts such codes, and can then loop until memory runs out.
 */
export function decodeLzw(input: Uint8Array, length: number): Uint8Array {
  const output = new Uint8Array(length);
  // Each string in the table has been written out already, so an entry is a place in the output.
  const starts = new Uint32Array(TABLE_SIZE);
  const lengths = new Uint16Array(TABLE_SIZE);
  let free = FIRST_FREE;
  let codeBits = MIN_BITS;
  let previousLength = 0;
  let pending = 0;
  let pendingBits = 0;
  let read = 0;
  let written = 0;

  while (written < length) {
    for (; pendingBits < codeBits && read < input.length; pendingBits += 8) pending = (pending << 8) | input[read++];
    if (pendingBits < codeBits) break;
    pendingBits -= codeBits;
    const code = (pending >>> pendingBits) & ((1 << codeBits) - 1);
    if (code === END) break;
    if (code === CLEAR) {
      free = FIRST_FREE;
      codeBits = MIN_BITS;
      previousLength = 0;
      continue;
    }
    if (previousLength > 0 && free < TABLE_SIZE) {
      starts[free] = written - previousLength;
      lengths[free] = previousLength + 1;
      free++;
      // TIFF widens its codes one entry early.
      if (free + 1 === 1 << codeBits && codeBits < MAX_BITS) codeBits++;
    }
    if (code >= free) break;
    if (code < CLEAR) {
      output[written++] = code;
      previousLength = 1;
    } else {
      previousLength = lengths[code];
      const end = Math.min(length, written + previousLength);
      // Byte by byte, because the newest entry ends with the first byte that it writes.
      for (let from = starts[code]; written < end; ) output[written++] = output[from++];
    }
  }
  return output.subarray(0, written);
}

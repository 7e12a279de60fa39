/** One word of each of a strip's cells, as the host keeps it. */

/** The words, the value that they all have, or their differences packed as LEB128. */
export type Plane = Uint32Array | number | Uint8Array;

export function planeOf(words: Uint32Array): Plane {
  for (let i = 1; i < words.length; i++) if (words[i] !== words[0]) return words;
  return words[0];
}

export function bytesOf(plane: Plane): number {
  return typeof plane === 'number' ? 0 : plane.byteLength;
}

/** Far quicker than deflate, and rough ground packs about as well. */
export function packed(words: Uint32Array): Plane {
  const bytes = new Uint8Array(5 * words.length);
  let length = 0;
  for (let i = 0, before = 0; i < words.length; before = words[i++]) {
    const difference = (words[i] - before) | 0;
    let folded = ((difference << 1) ^ (difference >> 31)) >>> 0;
    for (; folded > 127; folded >>>= 7) bytes[length++] = folded | 128;
    bytes[length++] = folded;
  }
  return length < words.byteLength ? bytes.slice(0, length) : words;
}

/** Writes a plane into one word of each of some texels. */
export function unpackInto(texels: Uint32Array, word: number, words: number, plane: Plane): void {
  if (typeof plane === 'number') {
    for (let to = word; to < texels.length; to += words) texels[to] = plane;
  } else if (plane instanceof Uint32Array) {
    for (let from = 0; from < plane.length; from++) texels[words * from + word] = plane[from];
  } else {
    for (let from = 0, to = word, value = 0; from < plane.length; to += words) {
      let folded = 0;
      for (let shift = 0, byte = 128; byte > 127; shift += 7) {
        byte = plane[from++];
        folded |= (byte & 127) << shift;
      }
      value = (value + ((folded >>> 1) ^ -(folded & 1))) | 0;
      texels[to] = value;
    }
  }
}

/** Runs in Chrome. */

/** Makes a backend's device refuse the cells as one texture, as some drivers do at 8192². */
export function refuseWholeCells({ backend: { memory } }) {
  const texture = memory.texture.bind(memory);
  memory.texture = (descriptor) => {
    if (descriptor.format === 'rgba32uint') throw new Error('Refused');
    return texture(descriptor);
  };
}

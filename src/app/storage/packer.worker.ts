/** Packs a project's parts off the page's thread. */
import { expose, transfer } from 'comlink';
import { pack } from '../../api/projects.ts';

expose(async (words: Uint32Array) => {
  const bytes = await pack(words).catch(() => Promise.reject(new Error('There is not enough memory to save the map.')));
  return transfer(bytes, [bytes.buffer]);
});

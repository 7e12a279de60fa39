/** Sends files that are dropped or picked to whatever opens their kind, going by what they hold. */
import { InputError } from '../../core/errors.ts';
import { isSidecar, MAX_SIDECAR_BYTES, sidecarNameOf } from '../../formats/sidecar.ts';
import { headOf } from '../../formats/text.ts';
import { isProject } from '../../project/manifest.ts';
import type { App } from '../app.ts';
import { openProject, openRecipe } from '../keeping/saving.ts';
import { openBiomes } from '../opening.ts';
import { importHeightmap } from './import-file.ts';

const OPENERS = { project: openProject, recipe: openRecipe, biomes: openBiomes };
type Kind = keyof typeof OPENERS | 'sidecar' | 'heightmap';

async function kindOf(file: File): Promise<Kind> {
  const bytes = new Uint8Array(await file.slice(0, MAX_SIDECAR_BYTES).arrayBuffer());
  const head = headOf(bytes, bytes.length);
  // Any other archive is most likely a heightmap that has yet to be unpacked, as the reader will say.
  if (/\.thalweg$/i.test(file.name) || isProject(bytes)) return 'project';
  if (!/^\s*\{\s*"/.test(head)) return 'heightmap';
  if (/"thalweg"\s*:|"preset"\s*:/.test(head)) return 'recipe';
  if (/"biomes"\s*:/.test(head)) return 'biomes';
  return isSidecar(bytes) ? 'sidecar' : 'heightmap';
}

/** Several files are one to open and its sidecar. */
export async function openFiles(app: App, files: readonly File[]): Promise<void> {
  const kinds = await Promise.all(files.map(kindOf)).catch(() => {
    throw new InputError(`${files[0].name} could not be read. If it is a folder, open the files in it.`);
  });
  const sidecars = files.filter((_, index) => kinds[index] === 'sidecar');
  const [file, ...others] = files.filter((one) => !sidecars.includes(one));
  if (!file) {
    throw new InputError(
      `${files[0].name} gives a size but no heights. If it is the sidecar of a RAW file, drop or pick the two together.`,
    );
  }
  if (others.length > 0) {
    throw new InputError(
      `${others.length + 1} files cannot be opened at once. Open one, or a RAW file with its sidecar.`,
    );
  }
  const kind = kinds[files.indexOf(file)];
  if (kind !== 'heightmap' && kind !== 'sidecar') return OPENERS[kind](app, file);
  const sidecar = sidecars.find(({ name }) => name === sidecarNameOf(file.name)) ?? sidecars.at(0);
  return importHeightmap(app, file, { sidecar: sidecar && new Uint8Array(await sidecar.arrayBuffer()) });
}

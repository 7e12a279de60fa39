/** Sends files that are dropped or picked to whatever opens their kind, going by what they hold. */

import { headOf, isSidecar, MAX_SIDECAR_BYTES, sideKindOf } from '../../api/formats.ts';
import { isProject } from '../../api/projects.ts';
import { InputError } from '../../core/errors.ts';
import type { App } from '../app.ts';
import { closeDialogs } from '../dialog.ts';
import { openBiomes, openMaterials } from '../opening.ts';
import { openProject, openRecipe } from '../storage/saving.ts';
import { importHeightmap } from './import-file.ts';

const OPENERS = { project: openProject, recipe: openRecipe, biomes: openBiomes, materials: openMaterials };
type Kind = keyof typeof OPENERS | 'side file' | 'heightmap';

async function kindOf(file: File): Promise<Kind> {
  const bytes = new Uint8Array(await file.slice(0, MAX_SIDECAR_BYTES).arrayBuffer());
  const head = headOf(bytes, bytes.length);
  if (/\.thalweg$/i.test(file.name) || isProject(bytes)) return 'project';
  if ((sideKindOf(file.name) ?? 'sidecar') !== 'sidecar') return 'side file';
  if (!/^\s*\{\s*"/.test(head)) return 'heightmap';
  if (/"(thalweg|preset|steps)"\s*:/.test(head)) return 'recipe';
  if (/"materials"\s*:/.test(head)) return 'materials';
  if (/"biomes"\s*:/.test(head)) return 'biomes';
  return isSidecar(bytes) ? 'side file' : 'heightmap';
}

/** Several files are a heightmap with its side files, or adjacent tiles. */
export async function openFiles(app: App, files: readonly File[]): Promise<void> {
  // An open dialog is about the map that these files replace.
  closeDialogs();
  const kinds = await Promise.all(files.map(kindOf)).catch(() => {
    throw new InputError(`${files[0].name} could not be read. If it is a folder, open the files in it.`);
  });
  const alone = kinds.find((kind) => kind !== 'heightmap' && kind !== 'side file');
  if (alone && files.length === 1) return OPENERS[alone](app, files[0]);
  if (alone) {
    throw new InputError(`${files[kinds.indexOf(alone)].name} cannot be opened with other files. Open it alone.`);
  }
  const file = files[kinds.indexOf('heightmap')];
  if (!file) {
    throw new InputError(
      `${files[0].name} only describes a heightmap, and holds no heights. Drop or pick it together with that one.`,
    );
  }
  return importHeightmap(app, [file, ...files.filter((other) => other !== file)]);
}

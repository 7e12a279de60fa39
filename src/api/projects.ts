/** The project format, part by part, for a store that saves only what has changed. */

export { openArchive } from '../io/project/archive.ts';
export { captureProject, type PreviousSave, type SavedParts } from '../io/project/capture.ts';
export { damagedProject } from '../io/project/damaged.ts';
export { streamProject } from '../io/project/file.ts';
export { isProject, type Project, readManifest } from '../io/project/manifest.ts';
export { pack, unpack } from '../io/project/parts.ts';
export { projectHeights, restoreProject } from '../io/project/restore.ts';
export { storedMaterialStrokes } from '../io/project/stored-steps.ts';
export { thumbnailOf } from '../io/project/thumbnail.ts';

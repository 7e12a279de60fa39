import { MissingOptionError } from '../../io/formats/raster.ts';
import { byId, make } from '../page.ts';
import type { FileTasks } from './files.worker.ts';

/** Each task has its own worker, so cancelling stops it at once and its memory goes with it. */
export function fileTask<Task extends keyof FileTasks>(
  task: Task,
  input: Parameters<FileTasks[Task]>[0],
  signal: AbortSignal,
): Promise<Awaited<ReturnType<FileTasks[Task]>>> {
  signal.throwIfAborted();
  const worker = new Worker(new URL('./files.worker.ts', import.meta.url), { type: 'module' });
  return new Promise<Awaited<ReturnType<FileTasks[Task]>>>((resolve, reject) => {
    signal.addEventListener('abort', () => reject(signal.reason));
    worker.onmessage = ({ data: { result, error, missing } }) => {
      if (error === undefined) resolve(result);
      else reject(missing ? new MissingOptionError(error, missing.option, missing.size) : new Error(error));
    };
    worker.onerror = () => reject(new Error('The part of Thalweg that handles files did not load. Reload the page.'));
    worker.postMessage({ task, input });
  }).finally(() => worker.terminate());
}

/** A map's name as a file name that every system accepts. */
export function fileNameOf(name: string, extension: string): string {
  const stem = name
    .replace(/\.(tiff?|png|asc|hgt|exr|raw|r8|r16|r32|json|zip|gz|nc|bil|flt|xyz)$/i, '')
    .replace(/[^\p{L}\p{N}_-]+/gu, '-');
  return `${stem.slice(0, 80).replace(/^-|-$/g, '') || 'terrain'}.${extension}`;
}

export function download(name: string, ...pieces: (Uint8Array | Blob)[]): void {
  const href = URL.createObjectURL(new Blob(pieces as BlobPart[]));
  make('a', { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export function chooseFile(): void {
  byId('file').click();
}

/** Calls `open` with the files that are chosen in the picker or dropped anywhere on the page. */
export function listenForFiles(open: (files: File[]) => void): void {
  const input = byId<HTMLInputElement>('file');
  input.onchange = () => {
    if (input.files?.length) open([...input.files]);
    input.value = '';
  };
  window.addEventListener('dragover', (event) => {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    document.body.classList.add('dropping');
  });
  window.addEventListener('dragleave', () => document.body.classList.remove('dropping'));
  window.addEventListener('drop', (event) => {
    document.body.classList.remove('dropping');
    const files = [...(event.dataTransfer?.files ?? [])];
    if (files.length === 0) return;
    event.preventDefault();
    open(files);
  });
}

/** The heightmap, and then its side files or further tiles. */
export type Files = readonly [File, ...File[]];

import { MissingOptionError } from '../../api/formats.ts';
import { byId, make } from '../page.ts';
import { WorkerClient } from '../worker-client.ts';
import type { FileTasks, RunFileTask } from './files.worker.ts';

/** Each task has its own worker, so cancelling stops it at once and its memory goes with it. */
export async function fileTask<Task extends keyof FileTasks>(
  task: Task,
  input: Parameters<FileTasks[Task]>[0],
  signal: AbortSignal,
): Promise<Awaited<ReturnType<FileTasks[Task]>>> {
  const create = (): Worker => new Worker(new URL('./files.worker.ts', import.meta.url), { type: 'module' });
  const result = await new WorkerClient<RunFileTask>(create, 'handles files').callOnce<
    Awaited<ReturnType<RunFileTask>>
  >((run) => run(task, input as never), signal);
  if ('missing' in result) throw new MissingOptionError(result.message, result.missing, result.size);
  return result as Awaited<ReturnType<FileTasks[Task]>>;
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

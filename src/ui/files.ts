import type { FileTasks } from './files.worker.ts';
import { byId, make } from './page.ts';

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
    worker.onmessage = ({ data }) => ('error' in data ? reject(new Error(data.error)) : resolve(data.result));
    worker.onerror = () => reject(new Error('The part of Thalweg that handles files did not load. Reload the page.'));
    worker.postMessage({ task, input });
  }).finally(() => worker.terminate());
}

/** A map's name as a file name that every system accepts. */
export function fileNameOf(name: string, extension: string): string {
  const stem = name.replace(/\.(tiff?|png|asc|hgt)$/i, '').replace(/[^\p{L}\p{N}_-]+/gu, '-');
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

/** Calls `open` with a file that is chosen in the picker or dropped anywhere on the page. */
export function listenForFiles(open: (file: File) => void): void {
  const input = byId<HTMLInputElement>('file');
  input.onchange = () => {
    if (input.files?.[0]) open(input.files[0]);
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
    const file = event.dataTransfer?.files[0];
    if (!file) return;
    event.preventDefault();
    open(file);
  });
}

/** Makes an export off the page's thread, asking the page for each layer as it is needed. */
import { messageOf } from '../core/errors.ts';
import { Bundle, type Order } from '../export/bundle.ts';
import type { ExportSource } from '../export/source.ts';
import { streamZip } from '../export/zip.ts';
import type { Pieces } from '../formats/pieces.ts';

/** Pieces go into blobs of this size, which the browser may keep on disk. */
const BLOB_BYTES = 1 << 24;

export type Fetch = Exclude<keyof ExportSource, 'grid' | 'settings'>;

export interface Commission extends Pick<ExportSource, 'grid' | 'settings'> {
  readonly order: Order;
}

export interface Delivery {
  readonly name: string;
  readonly blob: Blob;
  readonly warnings: readonly string[];
}

export type WorkerMessage = { fetch: Fetch } | { done: number } | { delivery: Delivery } | { error: string };

function post(message: WorkerMessage): void {
  self.postMessage(message);
}

/** An export asks for one layer at a time. */
function fetcher<T>(fetch: Fetch): () => Promise<T> {
  return () =>
    new Promise((resolve) => {
      self.addEventListener('message', ({ data }) => resolve(data), { once: true });
      post({ fetch });
    });
}

async function blobOf(pieces: Pieces): Promise<Blob> {
  const [blobs, pending]: [Blob[], BlobPart[]] = [[], []];
  let bytes = 0;
  for await (const piece of pieces) {
    pending.push(piece as Uint8Array<ArrayBuffer>);
    bytes += piece.length;
    if (bytes < BLOB_BYTES) continue;
    blobs.push(new Blob(pending.splice(0)));
    bytes = 0;
  }
  return new Blob([...blobs, ...pending]);
}

async function deliver({ grid, settings, order }: Commission): Promise<Delivery> {
  const source: ExportSource = {
    grid,
    settings,
    heights: fetcher('heights'),
    discharge: fetcher('discharge'),
    habitats: fetcher('habitats'),
    openedHeights: fetcher('openedHeights'),
    soil: fetcher('soil'),
    water: fetcher('water'),
    soundings: fetcher('soundings'),
  };
  const bundle = new Bundle(source, order);
  const files = bundle.files((done) => post({ done }));
  // With no sheet there is one file.
  const { name, pieces } = order.sheet
    ? { name: `${order.stem}.zip`, pieces: streamZip(files) }
    : (await files.next()).value;
  return { name, blob: await blobOf(pieces), warnings: [...order.plan.warnings, ...bundle.warnings] };
}

self.addEventListener(
  'message',
  ({ data }) =>
    deliver(data).then(
      (delivery) => post({ delivery }),
      (error) => post({ error: messageOf(error) }),
    ),
  { once: true },
);

/** Makes an export off the page's thread, asking the page for each layer as it is needed. */

import { discard } from '../../core/discard.ts';
import { messageOf } from '../../core/errors.ts';
import { Bundle, type ExportOrder } from '../../io/export/bundle.ts';
import type { ExportSource } from '../../io/export/source.ts';
import { streamZip } from '../../io/export/zip.ts';
import type { Pieces } from '../../io/formats/pieces.ts';
import { RiverMapper } from '../river-mapper.ts';

/** Pieces go into blobs of this size, which the browser may keep on disk. */
const BLOB_BYTES = 1 << 24;

export type Fetch = Exclude<keyof ExportSource, 'grid' | 'settings' | 'release'>;

export interface ExportRequest extends Pick<ExportSource, 'grid' | 'settings'> {
  readonly order: ExportOrder;
}

export interface ExportResult {
  readonly name: string;
  readonly blob: Blob;
  readonly warnings: readonly string[];
}

/** A layer, and the memory that goes over with it. */
export interface FetchedLayer {
  readonly layer: unknown;
  readonly buffers: ArrayBufferLike[];
}

export type WorkerMessage = { fetch: Fetch } | { done: number } | { delivery: ExportResult } | { error: string };

function post(message: WorkerMessage): void {
  self.postMessage(message);
}

/** An export asks for one layer at a time. Its memory is added to `held`. */
function fetchLayer<T>(fetch: Fetch, held: ArrayBufferLike[]): Promise<T> {
  return new Promise((resolve) => {
    const receive = ({ data }: MessageEvent<FetchedLayer>): void => {
      held.push(...data.buffers);
      resolve(data.layer as T);
    };
    self.addEventListener('message', receive, { once: true });
    post({ fetch });
  });
}

async function blobOf(pieces: Pieces): Promise<Blob> {
  const [blobs, pending]: [Blob[], Uint8Array<ArrayBuffer>[]] = [[], []];
  let bytes = 0;
  for await (const piece of pieces) {
    // A piece may be a view of a layer, which is soon discarded.
    pending.push(piece.slice());
    bytes += piece.length;
    if (bytes < BLOB_BYTES) continue;
    blobs.push(new Blob(pending));
    discard(pending.splice(0).map(({ buffer }) => buffer));
    bytes = 0;
  }
  return new Blob([...blobs, ...pending]);
}

async function deliver({ grid, settings, order }: ExportRequest): Promise<ExportResult> {
  const held: ArrayBufferLike[] = [];
  const source: ExportSource = {
    release: () => discard(held.splice(0)),
    grid,
    settings,
    heights: () => fetchLayer('heights', held),
    discharge: () => fetchLayer('discharge', held),
    habitats: () => fetchLayer('habitats', held),
    openedHeights: () => fetchLayer('openedHeights', held),
    soil: () => fetchLayer('soil', held),
    water: () => fetchLayer('water', held),
    hand: () => fetchLayer('hand', held),
    wetness: () => fetchLayer('wetness', held),
    riverMapInput: () => fetchLayer('riverMapInput', held),
  };
  const bundle = new Bundle(source, order, (riverMapInput) => {
    // Tracing leaves a large heap behind, which only the end of a worker gives back at once.
    const mapper = new RiverMapper();
    return mapper.draw(riverMapInput, new AbortController().signal, true).finally(() => mapper.end());
  });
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

/** Makes an export off the page's thread, asking the page for each layer as it is needed. */

import { expose } from 'comlink';
import type { RiverMapInput } from '../../api/editing.ts';
import { type ExportOrder, type ExportSource, LayerWriter, streamZip } from '../../api/exports.ts';
import type { Pieces } from '../../api/formats.ts';
import { discard } from '../../core/discard.ts';
import { RiverMapper } from '../river-mapper.ts';

/** Pieces go into blobs of this size, which the browser may keep on disk. */
const BLOB_BYTES = 1 << 24;

/** What the page lends the worker. Each layer's memory comes over with it. */
export interface PageLayers
  extends Required<
    Pick<
      ExportSource,
      | 'heights'
      | 'openedHeights'
      | 'soil'
      | 'water'
      | 'coverLayer'
      | 'discharge'
      | 'habitats'
      | 'drainageLayer'
      | 'lakeLevels'
      | 'paintLayer'
    >
  > {
  riverMapInput(): Promise<RiverMapInput>;
  onProgress(done: number): void;
}

export interface ExportRequest extends Pick<ExportSource, 'grid' | 'settings'> {
  readonly order: ExportOrder;
}

export interface ExportResult {
  readonly name: string;
  readonly blob: Blob;
  readonly warnings: readonly string[];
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

async function deliver({ grid, settings, order }: ExportRequest, page: PageLayers): Promise<ExportResult> {
  const held: ArrayBufferLike[] = [];
  const hold = <T extends ArrayBufferView>(layer: T): T => {
    held.push(layer.buffer);
    return layer;
  };
  const writer = new LayerWriter({
    grid,
    settings,
    release: () => discard(held.splice(0)),
    heights: () => page.heights().then(hold),
    openedHeights: () => page.openedHeights().then(hold),
    soil: () => page.soil().then(hold),
    water: () => page.water().then(hold),
    coverLayer: (name) => page.coverLayer(name).then((layer) => layer && hold(layer)),
    discharge: () => page.discharge().then(hold),
    habitats: () => page.habitats().then(hold),
    drainageLayer: (name) => page.drainageLayer(name).then(hold),
    lakeLevels: () => page.lakeLevels().then(hold),
    paintLayer: (tool) => page.paintLayer(tool),
    async riverMap() {
      // Tracing leaves a large heap behind, which only the end of a worker gives back at once.
      const mapper = new RiverMapper();
      const { map, heights } = await mapper
        .draw(await page.riverMapInput(), undefined, true)
        .finally(() => mapper.end());
      discard([heights.buffer]);
      return map;
    },
  });
  const files = writer.files(order, (done) => done > 0 && page.onProgress(done));
  // With no notes there is one file.
  const { name, pieces } = order.notes
    ? { name: `${order.stem}.zip`, pieces: streamZip(files) }
    : (await files.next()).value;
  return { name, blob: await blobOf(pieces), warnings: [...order.plan.warnings, ...writer.warnings] };
}

export type Deliver = typeof deliver;
expose(deliver);

import { asFieldData } from '../../compute/field.ts';
import { bands, isLarge, type Rect } from '../../core/grid.ts';
import { clamp } from '../../core/math.ts';
import { yieldIfDue } from '../../core/time-slicer.ts';
import { MAX_SOIL, toGround } from '../../domain/cells.ts';
import type { Flows } from '../../domain/flows.ts';
import { clearFlows } from '../../processes/fields.ts';
import type { Clock } from '../../processes/process.ts';
import type { MapState } from '../state.ts';
import { bytesOf, type Plane, packed, planeOf, unpackInto } from './planes.ts';

const STRIP_CELLS = 1 << 20;
const WORDS = [0, 1, 2, 3];

/**
 * The cells and layers of a rectangle, the clock and the ledger. It is copied on the backend at once, and comes to the
 * host in the background. The water comes back at rest.
 */
export class CellSnapshot {
  /** 0 until it is ready. */
  bytes = 0;
  /** Resolves with whether all of it arrived. */
  ready: Promise<boolean> = Promise.resolve(false);
  /** By the cells' words and then the layers, and by strip. */
  private readonly planes: Plane[][];
  private readonly strips: Rect[];
  private readonly layers: string[];
  private readonly clock: Clock;
  private readonly soilDepthM: number;
  private flows: Partial<Flows> = {};

  private constructor(
    { layers, clock, parameters }: MapState,
    readonly rect: Rect,
  ) {
    this.strips = [...bands(rect, STRIP_CELLS)];
    this.layers = Object.keys(layers);
    this.planes = [...WORDS, ...this.layers].map(() => []);
    this.clock = { ...clock };
    this.soilDepthM = parameters.soilDepthM;
  }

  static async take(state: MapState, rect: Rect): Promise<CellSnapshot> {
    const snapshot = new CellSnapshot(state, rect);
    const { planes, strips, layers } = snapshot;
    snapshot.flows = await state.accounts.flows();
    const { done } = await state.copier.copy({
      strips,
      parts: [...WORDS.map((word) => ({ word })), ...layers.map((name) => ({ layer: state.layers[name] }))],
      read: (part, _, words) => planes[part].push(planeOf(words)),
    });
    snapshot.ready = done.then(
      () => snapshot.pack(),
      () => false,
    );
    return snapshot;
  }

  /** It must be ready. */
  async restore(state: MapState): Promise<Rect> {
    const { backend, fields, accounts, parameters } = state;
    // Soil that a parameter has added since stays.
    const addedSoil = toGround(parameters.soilDepthM) - toGround(this.soilDepthM);
    for (const [index, strip] of this.strips.entries()) {
      const cells = new Uint32Array(4 * strip.width * strip.height);
      for (const word of WORDS) {
        await yieldIfDue();
        unpackInto(cells, word, 4, this.planes[word][index]);
      }
      for (let word = 3; addedSoil !== 0 && word < cells.length; word += 4)
        cells[word] = (cells[word] & ~MAX_SOIL) | clamp((cells[word] & MAX_SOIL) + addedSoil, 0, MAX_SOIL);
      await backend.write(fields.cells, cells, strip);
      for (const [name, field] of Object.entries(state.layers)) {
        // A layer that it lacks was all 0.
        const words = new Uint32Array(cells.length / 4);
        if (this.layers.includes(name))
          unpackInto(words, 0, 1, this.planes[WORDS.length + this.layers.indexOf(name)][index]);
        await backend.write(field, asFieldData(field, words), strip);
      }
      await clearFlows(backend, fields, strip);
    }
    Object.assign(state.clock, this.clock);
    await accounts.exchangeFlows(this.flows);
    return this.rect;
  }

  private async pack(): Promise<boolean> {
    for (const planes of isLarge(this.rect) ? this.planes : []) {
      for (const [index, plane] of planes.entries()) {
        await yieldIfDue();
        if (plane instanceof Uint32Array) planes[index] = packed(plane);
      }
    }
    this.bytes = this.planes.flat().reduce<number>((sum, plane) => sum + bytesOf(plane), 0);
    return true;
  }
}

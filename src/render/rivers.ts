/** Rivers as strokes on the ground. Their pieces are as long as a pixel or two, so the cost follows the screen. */

import type { GpuBackend } from '../compute/gpu/backend.ts';
import type { Allocation } from '../compute/gpu/memory.ts';
import { type Grid, meanCellSizeM } from '../core/grid.ts';
import { smoothstep } from '../core/math.ts';
import { distance } from '../landforms/rivers/line.ts';
import { riverWidthM } from '../landforms/rivers/parameters.ts';
import type { RiverLines } from '../landforms/rivers/river-map.ts';
import { bind, ICE, type Inputs, LAKES, MARKS, only } from './frame.ts';
import type { ViewState } from './view.ts';

/** As `Piece` in the shader. */
export const PIECE_FORMATS = ['float32x4', 'float32x4'] as const;
const PIECE_WORDS = 8;
const PIECE_PIXELS = 1.5;
/** From this short, every point of a curve is drawn. */
const FINEST_CELLS = 1 / 16;
/** A river takes on the sea's colour over so many of its widths. */
const MOUTH_WIDTHS = 7;

export interface RiverPipelines {
  readonly rivers?: GPURenderPipeline;
  readonly lanes?: GPURenderPipeline;
}

interface Pieces {
  readonly buffer: Allocation<GPUBuffer>;
  /** The navigable ones come last, from this one on. */
  readonly firstLane: number;
  readonly count: number;
}

function piecesOf(grid: Grid, { threads }: RiverLines, spacing: number): [plain: number[], lanes: number[]] {
  const lists: [number[], number[]] = [[], []];
  const cellM = meanCellSizeM(grid);
  // The larger lie on top, so that a side stream's banks end at theirs.
  for (const { points, flows, navigable, end } of threads.toSorted((a, b) => a.flows[0] - b.flows[0])) {
    const last = points.length - 1;
    for (let from = 0, to = 1, come = 0; to <= last; to++) {
      const length = distance(points[from], points[to]);
      const seam = to < last && distance(points[to], points[to + 1]) > grid.width / 2;
      if (length < spacing && to < last && !seam) continue;
      const width = riverWidthM(flows[from], 1) / cellM;
      const salt = end === 'sea' ? 1 - smoothstep(0, MOUTH_WIDTHS * width + 1, distance(points[to], points[last])) : 0;
      if (length < grid.width / 2) {
        const [a, b] = [points[from], points[to]];
        lists[Number(navigable)].push(a[0], a[1], b[0], b[1], flows[from], width / 2, salt, come);
      }
      come += length;
      from = to;
    }
  }
  return lists;
}

export class Rivers {
  private strokes?: RiverLines;
  /** By the length of their pieces. */
  private readonly levels = new Map<number, Pieces>();

  constructor(private readonly backend: GpuBackend) {}

  /** `surface` is what the ground's own shader binds after the shared inputs. */
  draw(
    pass: GPURenderPassEncoder,
    pipelines: RiverPipelines,
    viewState: ViewState,
    inputs: Inputs,
    surface: readonly GPUBindingResource[],
  ): void {
    const strokes = viewState.rivers ? viewState.riverMap?.strokes : undefined;
    if (strokes !== this.strokes) {
      for (const { buffer } of this.levels.values()) buffer.destroy();
      this.levels.clear();
      this.strokes = strokes;
    }
    if (!strokes) return;
    const spacing = Math.max(2 ** Math.floor(Math.log2(PIECE_PIXELS / viewState.camera.pixelsPerUnit)), FINEST_CELLS);
    const pieces = this.levels.get(spacing) ?? this.upload(piecesOf(viewState.terrain.grid, strokes, spacing));
    this.levels.set(spacing, pieces);
    const { device } = this.backend;
    const stroke = (
      pipeline: GPURenderPipeline | undefined,
      first: number,
      used: readonly (GPUBindingResource | undefined)[],
    ): void => {
      if (!pipeline || first === pieces.count) return;
      pass.setPipeline(pipeline);
      pass.setBindGroup(0, bind(device, pipeline, [...inputs.shared, ...used]));
      pass.setBindGroup(1, bind(device, pipeline, only(inputs.layers, LAKES, MARKS, ICE), 1));
      pass.setVertexBuffer(0, pieces.buffer.resource);
      pass.draw(4, pieces.count - first, 0, first);
    };
    stroke(pipelines.rivers, 0, only(surface, 0, 1, 2, 4, 5));
    stroke(pipelines.lanes, pieces.firstLane, []);
  }

  private upload([plain, lanes]: number[][]): Pieces {
    const data = Float32Array.from(plain.concat(lanes));
    const usage = GPUBufferUsage.VERTEX | GPUBufferUsage.COPY_DST;
    const buffer = this.backend.memory.buffer({ size: data.byteLength, usage });
    this.backend.device.queue.writeBuffer(buffer.resource, 0, data);
    return { buffer, firstLane: plain.length / PIECE_WORDS, count: data.length / PIECE_WORDS };
  }
}

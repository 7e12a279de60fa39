import { vec3 } from 'wgpu-matrix';
import type { Field } from '../compute/field.ts';
import { type GpuBackend, texturesOf } from '../compute/gpu/backend.ts';
import type { Allocation } from '../compute/gpu/memory.ts';
import { type Rect, wholeRect } from '../core/grid.ts';
import { GROUND_UNITS_PER_M } from '../domain/cells.ts';
import type { Terrain } from '../engine/terrain.ts';
import type { Pixel, Ray } from './camera.ts';
import {
  bind,
  type Detail,
  FRAME_LAYOUT,
  type Frame,
  frameOf,
  ICE,
  type Inputs,
  LAKES,
  MARKS,
  OPENED,
  only,
  PALETTE,
} from './frame.ts';
import { Materials } from './materials.ts';
import { SOURCES } from './overlay.ts';
import { needsOnlyHeights } from './overlays.ts';
import { PATCH_VERTICES, patchIndices, selectPatches } from './patches.ts';
import { type DrawStage, featuresOf, Pipelines, plantsOf, stagesOf } from './pipelines.ts';
import { Rivers } from './rivers.ts';
import { Attachments, type Screen } from './screen.ts';
import { Surface } from './surface.ts';
import { Tables } from './tables.ts';
import { type Hit, pickFromAbove, type View, type ViewState } from './view.ts';

const INDEX_COUNT = 6 * (PATCH_VERTICES - 1) ** 2;
/** A software driver shades about this many pixels in the time that a hurried frame may take. */
const SOFTWARE_PIXELS = 300_000;

type Stages = Partial<Record<DrawStage, GPURenderPipeline>>;

/** The map at one time, now or as it was opened, ready to be drawn. */
interface WipeSide {
  readonly viewState: ViewState;
  readonly surface: Surface;
  readonly frame: Frame;
  readonly inputs: Inputs;
}

/** The lit 3D view, the map and the globe, drawn straight from the map's textures. */
export class GpuView implements View {
  /** Of the ground, in the last frame. */
  triangles = 0;
  private readonly indexBuffer: GPUBuffer;
  /** One that stops at the map's sides, and one that blends across them. */
  private readonly samplers: readonly GPUSampler[];
  private shown?: { terrain: Terrain; now: Surface; before?: Surface; beforeLook?: string };
  private readonly rivers: Rivers;
  private readonly tables: Tables;
  private readonly materials: Materials;
  private readonly attachments: Attachments;
  /** Buffers for the work that is being recorded. */
  private readonly spent: Allocation<GPUBuffer>[] = [];

  private constructor(
    private readonly backend: GpuBackend,
    private readonly screen: Screen,
    private readonly pipelines: Pipelines,
  ) {
    this.indexBuffer = this.upload(patchIndices(), GPUBufferUsage.INDEX);
    this.spent.length = 0;
    const filters = { minFilter: 'linear', magFilter: 'linear', mipmapFilter: 'linear' } as const;
    this.samplers = (['clamp-to-edge', 'repeat'] as const).map((addressModeU) =>
      backend.device.createSampler({ ...filters, addressModeU, maxAnisotropy: backend.software ? 1 : 8 }),
    );
    this.rivers = new Rivers(backend);
    this.tables = new Tables(backend);
    this.materials = new Materials(backend, (cells) => this.invalidate(cells));
    this.attachments = new Attachments(backend, pipelines.sampleCount);
  }

  static async create(backend: GpuBackend, screen: Screen): Promise<GpuView> {
    return new GpuView(
      backend,
      screen,
      await Pipelines.create(backend.device, screen.format, backend.software ? 1 : 4),
    );
  }

  invalidate(rect: Rect): void {
    this.shown?.now.invalidate(rect);
  }

  async draw(look: () => ViewState, hurried: boolean): Promise<boolean> {
    const { viewState, stages } = await this.compile(look, hurried);
    const { device, recorder, software } = this.backend;
    const coarse = hurried && software;
    const { width, height } = viewState.camera.viewport;
    const scale = Math.min(this.screen.density(), coarse ? Math.sqrt(SOFTWARE_PIXELS / (width * height)) : Infinity);
    const plants = plantsOf(viewState, software, hurried);
    const halves = this.halves(viewState, { quadPixels: software ? 5 : 2.5, pixelScale: scale, plants }, coarse);
    const texture = this.screen.texture(
      Math.max(1, Math.round(width * scale)),
      Math.max(1, Math.round(height * scale)),
    );

    const encoder = device.createCommandEncoder();
    for (const { surface, frame, inputs } of halves)
      this.spent.push(...surface.update(encoder, frame, inputs, hurried));
    const pass = encoder.beginRenderPass(this.attachments.around(texture));
    const split = Math.min(Math.max(Math.round((viewState.wipe ?? 0) * scale), 0), texture.width);
    this.triangles = 0;
    for (const half of halves) {
      const [left, right] = half.frame.before ? [0, split] : [split, texture.width];
      pass.setScissorRect(left, 0, right - left, texture.height);
      this.drawGround(pass, stages, half);
      if (!half.frame.before)
        this.rivers.draw(pass, stages, viewState, half.inputs, [...half.surface.views, this.samplerFor(half.frame)]);
    }
    pass.end();
    device.queue.submit([encoder.finish()]);
    this.release();
    await device.queue.onSubmittedWorkDone();
    recorder.check();
    return coarse || halves.some(({ surface }) => surface.unfinished);
  }

  async pick(viewState: ViewState, pixel: Pixel): Promise<Hit | undefined> {
    const { camera } = viewState;
    return camera.topDown ? pickFromAbove(viewState, pixel) : this.follow(viewState, camera.ray(pixel));
  }

  async follow(viewState: ViewState, { origin, direction }: Ray): Promise<Hit | undefined> {
    const { camera } = viewState;
    const { device, recorder } = this.backend;
    const frame = frameOf(viewState, { quadPixels: 1, pixelScale: 1 }, { closeUp: [0, 0, 0, 0], overview: [1, 1] });
    const { shared, layers } = this.inputs(viewState, frame);
    const ray = this.upload(
      new Float32Array([...origin, 0, ...direction, 0]),
      GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC,
    );
    const answer = recorder.readBacks.defer(16, (encoder, staging, offset) => {
      const pass = encoder.beginComputePass();
      pass.setPipeline(this.pipelines.pick);
      pass.setBindGroup(0, bind(device, this.pipelines.pick, [...shared, { buffer: ray }]));
      pass.setBindGroup(1, bind(device, this.pipelines.pick, only(layers, LAKES, ICE), 1));
      pass.dispatchWorkgroups(1);
      pass.end();
      encoder.copyBufferToBuffer(ray, 0, staging, offset, 16);
    });
    recorder.flush();
    this.release();
    const distance = new Float32Array(await answer())[3];
    return distance > 0 ? { cell: camera.toCell(vec3.addScaled(origin, direction, distance)), distance } : undefined;
  }

  /** The state as it is after the wait, and all that draws it. */
  private async compile(look: () => ViewState, hurried: boolean): Promise<{ viewState: ViewState; stages: Stages }> {
    const { software } = this.backend;
    const needs = (viewState: ViewState) =>
      [
        stagesOf(viewState, plantsOf(viewState, software, hurried) > 0),
        featuresOf(viewState, software, hurried),
      ] as const;
    for (;;) {
      const [names, features] = needs(look());
      const compiled = await Promise.all(names.map(async (name) => [name, await this.pipelines.stage(name, features)]));
      const viewState = look();
      if (`${needs(viewState)}` === `${[names, features]}`) return { viewState, stages: Object.fromEntries(compiled) };
    }
  }

  private halves(viewState: ViewState, detail: Detail, coarse: boolean): WipeSide[] {
    const { terrain, camera } = viewState;
    const create = (): Surface => new Surface(this.backend, this.pipelines.kernels, terrain.grid);
    if (this.shown?.terrain !== terrain) {
      for (const surface of [this.shown?.now, this.shown?.before]) surface?.destroy();
      this.shown = { terrain, now: create() };
    }
    const { shown } = this;
    const half = (own: ViewState, surface: Surface, changes: Partial<Frame> = {}): WipeSide => {
      const frame = { ...frameOf(own, detail, surface.place(camera, coarse)), ...changes };
      return { viewState: own, surface, frame, inputs: this.inputs(own, frame) };
    };
    if (viewState.wipe === undefined) {
      shown.before?.destroy();
      shown.before = undefined;
      return [half(viewState, shown.now)];
    }
    shown.before ??= create();
    const plain = needsOnlyHeights(viewState.overlay) ? {} : { overlay: SOURCES.NOTHING };
    const before = half(viewState, shown.before, { before: 1, halved: 0, catchment: 0, lakes: 0, ...plain });
    const { natural, seaLevel, zPerUnit, warmingC, rainMm } = before.frame;
    const look = `${[natural, seaLevel, zPerUnit, warmingC, rainMm, viewState.drainageTextures === undefined]}`;
    if (look !== shown.beforeLook) shown.before.invalidate(wholeRect(terrain.grid));
    shown.beforeLook = look;
    return [half(viewState, shown.now), before];
  }

  /** A close-up holds part of the map, so its sides do not join. */
  private samplerFor({ wraps, closeUp }: Frame): GPUSampler {
    return this.samplers[Number(wraps > 0 && closeUp[2] === 0)];
  }

  private drawGround(
    pass: GPURenderPassEncoder,
    { ground, globe, sky, plants }: Stages,
    { viewState, surface, frame, inputs }: WipeSide,
  ): void {
    const { device } = this.backend;
    const { camera, terrain } = viewState;
    const shading = (ground ?? globe) as GPURenderPipeline;
    const shared = ground ? inputs.shared : [...inputs.shared.slice(0, 2), undefined];
    pass.setPipeline(shading);
    pass.setBindGroup(0, bind(device, shading, [...shared, ...surface.views, this.samplerFor(frame)]));
    pass.setBindGroup(
      1,
      bind(device, shading, ground ? only(inputs.layers, LAKES, PALETTE, ICE) : only(inputs.layers, PALETTE), 1),
    );
    if (sky) {
      const patches = selectPatches({
        size: terrain.grid,
        reach: frame.beyond[0],
        coarsening: frame.coarsening,
        cellScale: camera.cellScale,
        viewpoint: [frame.lod[0], frame.lod[1], frame.lod[2]],
        range: frame.lod[3],
        zRange: [frame.zRange[0], frame.zRange[1]],
        floor: Math.max(frame.zRange[0], frame.lowestM * frame.zPerUnit * GROUND_UNITS_PER_M),
        ceiling: camera.ceiling,
        viewProjection: camera.viewProjection,
      });
      pass.setIndexBuffer(this.indexBuffer, 'uint16');
      pass.setVertexBuffer(0, this.upload(patches, GPUBufferUsage.VERTEX));
      if (patches.length > 0) pass.drawIndexed(INDEX_COUNT, patches.length / 3);
      this.triangles += (INDEX_COUNT / 3) * (patches.length / 3);
      if (plants) {
        pass.setPipeline(plants);
        pass.setBindGroup(0, bind(device, plants, [...shared, ...surface.views, this.samplerFor(frame)]));
        pass.setBindGroup(1, bind(device, plants, only(inputs.layers, LAKES, MARKS, ICE), 1));
        pass.draw(4, (camera.clearance === undefined ? 1 : 2) * frame.plants ** 2);
      }
      pass.setPipeline(sky);
      pass.setBindGroup(0, bind(device, sky, [shared[0]]));
    }
    pass.draw(3);
  }

  /** Sends the simulation's recorded work ahead, so that the cells' texture is whole, and writes the uniforms. */
  private inputs(viewState: ViewState, frame: Frame): Inputs {
    const { terrain, drainageTextures } = viewState;
    const { fields } = terrain;
    const { ice, debris } = terrain.state.layers;
    this.backend.recorder.flush();
    const bytes = new DataView(new ArrayBuffer(FRAME_LAYOUT.bytes));
    FRAME_LAYOUT.pack(frame, bytes);
    const viewOf = (field: Field): GPUTextureView => texturesOf(field)[0].createView();
    const layers = [
      ...(drainageTextures ? [drainageTextures.depths, drainageTextures.marks].map(viewOf) : this.tables.blankDrainage),
      this.tables.paint(viewState),
      ...this.tables.views(viewState),
      ...[fields.mask, fields.axisFlow, fields.diagonalFlow].map(viewOf),
      ...[ice, debris].map((layer) => (layer ? viewOf(layer) : this.tables.blankDrainage[1])),
      ...this.materials.resources(terrain),
    ];
    const [cells, rest = cells] = frame.before
      ? [layers[OPENED]]
      : texturesOf(fields.cells).map((texture) => texture.createView());
    return {
      shared: [{ buffer: this.upload(new Uint8Array(bytes.buffer), GPUBufferUsage.UNIFORM) }, cells, rest],
      layers,
    };
  }

  private upload(data: ArrayBufferView<ArrayBuffer>, usage: number): GPUBuffer {
    const buffer = this.backend.memory.buffer({ size: data.byteLength, usage: usage | GPUBufferUsage.COPY_DST });
    this.backend.device.queue.writeBuffer(buffer.resource, 0, data);
    this.spent.push(buffer);
    return buffer.resource;
  }

  private release(): void {
    for (const buffer of this.spent.splice(0)) buffer.destroy();
  }
}

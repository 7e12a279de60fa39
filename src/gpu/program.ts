import { DeviceError } from '../core/errors.ts';
import type { FieldFormat } from '../core/field.ts';
import { type Kernel, LIST_WIDTH } from '../core/pass.ts';
import { composeShader, declareConstants, type ShaderSources } from './composer.ts';
import { declareTally } from './tally.ts';
import { UniformLayout } from './uniforms.ts';
import { declareWords } from './words.ts';

/** One texture that a pass binds: a field, or the copy that replaces it. */
export interface Slot {
  readonly field: string;
  readonly next: boolean;
}

/** A compiled pass. Binding 0 holds its uniforms, then come its slots, its tally and its word arrays. */
export interface Program {
  readonly pipeline: GPUComputePipeline;
  readonly layout: GPUBindGroupLayout;
  readonly uniforms: UniformLayout;
  readonly slots: readonly Slot[];
  /** The cells that one workgroup covers. */
  readonly tile: readonly [width: number, height: number];
}

type Use = 'sampled' | 'read' | 'write' | 'read_write';

const STORAGE_ACCESS = { read: 'read-only', write: 'write-only', read_write: 'read-write' } as const;
/** WebGPU's default limit. */
const MAX_STORAGE_TEXTURES = 4;

function textureType(use: Use, format: FieldFormat): string {
  if (use !== 'sampled') return `texture_storage_2d<${format}, ${use}>`;
  return format.endsWith('float') ? 'texture_2d<f32>' : 'texture_2d<u32>';
}

function textureLayout(use: Use, format: FieldFormat): Partial<GPUBindGroupLayoutEntry> {
  if (use === 'sampled') return { texture: { sampleType: format.endsWith('float') ? 'unfilterable-float' : 'uint' } };
  return { storageTexture: { format, access: STORAGE_ACCESS[use] } };
}

export async function compileModule(device: GPUDevice, label: string, code: string): Promise<GPUShaderModule> {
  device.pushErrorScope('validation');
  const module = device.createShaderModule({ label, code });
  const error = await device.popErrorScope();
  if (error) throw new DeviceError(`The shader ${label} did not compile: ${error.message}`);
  return module;
}

/**
 * Derives a pass's bindings, uniform struct and entry point from its declaration, and compiles it.
 * `splits` gives, for each word array, the word at which its second binding starts, or 0 if it has one.
 */
export async function compileProgram(
  device: GPUDevice,
  pass: Kernel,
  sources: ShaderSources,
  splits: readonly number[],
): Promise<Program> {
  const uniforms = new UniformLayout({
    first: 'vec2i',
    end: 'vec2i',
    size: 'vec2i',
    origin: 'vec2i',
    ...pass.uniforms,
  });
  const visibility = GPUShaderStage.COMPUTE;
  const entries: GPUBindGroupLayoutEntry[] = [{ binding: 0, visibility, buffer: { hasDynamicOffset: true } }];
  const lines = [declareConstants(pass.constants), uniforms.struct('P'), '@group(0) @binding(0) var<uniform> p: P;'];
  const slots: Slot[] = [];

  const bind = (field: string, next: boolean, use: Use, format: FieldFormat): void => {
    const binding = entries.length;
    lines.push(`@group(0) @binding(${binding}) var ${field}${next ? 'Next' : ''}: ${textureType(use, format)};`);
    entries.push({ binding, visibility, ...textureLayout(use, format) });
    slots.push({ field, next });
  };
  // Lavapipe reads a storage texture three times as fast as a sampled one, so inputs take the slots that outputs leave.
  let spareSlots = MAX_STORAGE_TEXTURES - Object.values(pass.fields).filter(([access]) => access !== 'read').length;
  for (const [name, [access, { format, coarse }]] of Object.entries(pass.fields)) {
    const input = (): Use => (!coarse && !pass.sampled && spareSlots-- > 0 ? 'read' : 'sampled');
    const use = access === 'write' ? 'write' : access === 'update' ? 'read_write' : input();
    const texel = format.endsWith('float') ? 'vec4f' : 'vec4u';
    bind(name, false, use, format);
    if (use === 'write') continue;
    lines.push(
      `fn read_${name}(at: vec2i) -> ${texel} { return textureLoad(${name}, at${use === 'sampled' ? ', 0' : ''}); }`,
    );
    if (access !== 'replace') continue;
    bind(name, true, 'write', format);
    // The copy starts at the call's corner, so a small call needs only a small copy.
    lines.push(`fn replace_${name}(at: vec2i, texel: ${texel}) { textureStore(${name}Next, at - p.origin, texel); }`);
  }
  if (pass.counters) {
    lines.push(declareTally(pass.counters, entries.length));
    entries.push({ binding: entries.length, visibility, buffer: { type: 'storage' } });
  }
  for (const [index, name] of (pass.words ?? []).entries()) {
    lines.push(declareWords(name, entries.length, splits[index]));
    for (let part = splits[index] ? 2 : 1; part > 0; part--) {
      entries.push({ binding: entries.length, visibility, buffer: { type: 'storage' } });
    }
  }

  const rows = pass.rowsPerThread ?? 1;
  const [threadsX, threadsY] = rows > 1 || pass.itemCost ? [64, 1] : [16, 16];
  const flags = Object.entries({ COLUMNS: rows > 1, LIST: pass.itemCost, TALLY: pass.counters });
  const defines = [...(pass.defines ?? []), ...flags.filter(([, on]) => on).map(([name]) => name)];
  lines.push(
    declareConstants({ THREADS_X: threadsX, THREADS_Y: threadsY, ROWS_PER_THREAD: rows, LIST_WIDTH }),
    composeShader('core/main', defines, sources),
    composeShader(pass.shader ?? pass.name, defines, sources),
  );

  const layout = device.createBindGroupLayout({ label: pass.name, entries });
  const pipeline = await device.createComputePipelineAsync({
    label: pass.name,
    layout: device.createPipelineLayout({ bindGroupLayouts: [layout] }),
    compute: { module: await compileModule(device, pass.name, lines.join('\n')) },
  });
  return { pipeline, layout, uniforms, slots, tile: [threadsX, threadsY * rows] };
}

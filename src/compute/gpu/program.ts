import { DeviceError } from '../../core/errors.ts';
import type { FieldFormat } from '../field.ts';
import { type Kernel, LIST_WIDTH } from '../pass.ts';
import { composeShader, declareConstants, type ShaderSources } from './composer.ts';
import { declareCounterSet } from './counters.ts';
import { declareWords, onlyRead } from './storage-buffer.ts';
import { TILE } from './tiles.ts';
import { UniformLayout } from './uniforms.ts';

export const HALF_FORMAT: GPUTextureFormat = 'rg32uint';

/** What a pass binds: a field, or the copy that replaces it. */
export interface Slot {
  readonly field: string;
  readonly next: boolean;
}

/** A compiled pass. Binding 0 holds its uniforms, then come its slots, its counter set, its word arrays and its activity. */
export interface Program {
  readonly pipeline: GPUComputePipeline;
  readonly layout: GPUBindGroupLayout;
  readonly uniforms: UniformLayout;
  readonly slots: readonly Slot[];
  /** The cells that one workgroup covers. */
  readonly tile: readonly [width: number, height: number];
}

/** How a call's arguments are held, where that changes the shader. */
export interface Storage {
  /** For each word array, the word at which its second binding starts, or 0 if it has one. */
  readonly splits: readonly number[];
  /** The fields that lie in two textures. A shader reaches those only by `read_name` and `replace_name`. */
  readonly halved: readonly string[];
  /** Whether the counter set has the rows' areas. */
  readonly weighted: boolean;
}

type Use = 'sampled' | 'read' | 'write' | 'read_write';

const STORAGE_ACCESS = { read: 'read-only', write: 'write-only', read_write: 'read-write' } as const;
/** WebGPU's default limit. */
const MAX_STORAGE_TEXTURES = 4;

function textureType(use: Use, format: GPUTextureFormat): string {
  if (use !== 'sampled') return `texture_storage_2d<${format}, ${use}>`;
  return format.endsWith('float') ? 'texture_2d<f32>' : 'texture_2d<u32>';
}

function textureLayout(use: Use, format: GPUTextureFormat): Partial<GPUBindGroupLayoutEntry> {
  if (use === 'sampled') return { texture: { sampleType: format.endsWith('float') ? 'unfilterable-float' : 'uint' } };
  return { storageTexture: { format, access: STORAGE_ACCESS[use] } };
}

/** `use` is called at once, so that the driver can work on the module while the page does something else. */
async function withModule<T>(
  device: GPUDevice,
  label: string,
  code: string,
  use: (module: GPUShaderModule) => Promise<T>,
): Promise<T> {
  device.pushErrorScope('validation');
  const module = device.createShaderModule({ label, code });
  const [checked, used] = [device.popErrorScope(), use(module)];
  const [error] = await Promise.all([checked, used.catch(() => undefined)]);
  if (error) throw new DeviceError(`The shader ${label} did not compile: ${error.message}`);
  return used;
}

export function compileModule(device: GPUDevice, label: string, code: string): Promise<GPUShaderModule> {
  return withModule(device, label, code, async (module) => module);
}

/** Derives a pass's bindings, uniform struct and entry point from its declaration, and compiles it. */
export async function compileProgram(
  device: GPUDevice,
  pass: Kernel,
  sources: ShaderSources,
  { splits, halved, weighted }: Storage,
  cellRows: number,
): Promise<Program> {
  const uniforms = new UniformLayout({
    first: 'vec2i',
    end: 'vec2i',
    size: 'vec2i',
    origin: 'vec2i',
    ...(pass.skips && { tick: 'u32', since: 'u32' }),
    ...pass.uniforms,
  });
  const visibility = GPUShaderStage.COMPUTE;
  const entries: GPUBindGroupLayoutEntry[] = [{ binding: 0, visibility, buffer: { hasDynamicOffset: true } }];
  const lines = [declareConstants(pass.constants), uniforms.struct('P'), '@group(0) @binding(0) var<uniform> p: P;'];
  const slots: Slot[] = [];

  // A shader hands these to functions as `Texels`, which `texelIn` reads however they are bound.
  const handles = Object.keys(pass.fields).filter((name) => {
    const [access, { coarse, format }] = pass.fields[name];
    return access === 'read' && coarse && format.endsWith('float');
  });
  lines.push(
    'alias Texels = u32;',
    ...handles.map((name, index) => `const ${name} = ${index}u;`),
    'fn texelIn(texels: Texels, at: vec2i) -> vec4f {',
    ...handles.map((name) => `if (texels == ${name}) { return read_${name}(at); }`),
    'return vec4f(); }',
    'fn rowsOf(texels: Texels) -> i32 {',
    ...handles.map((name) => `if (texels == ${name}) { return i32(textureDimensions(${name}Texture).y); }`),
    'return 0; }',
  );

  const planeCount = (field: string): number => (halved.includes(field) ? 2 : 1);
  /** Returns the WGSL names of the textures. */
  const bind = (field: string, next: boolean, use: Use, whole: FieldFormat): string[] => {
    const name = next ? `${field}Next` : handles.includes(field) ? `${field}Texture` : field;
    const [names, format] = planeCount(field) > 1 ? [[name, `${name}Rest`], HALF_FORMAT] : [[name], whole];
    for (const own of names) {
      const binding = entries.length;
      lines.push(`@group(0) @binding(${binding}) var ${own}: ${textureType(use, format)};`);
      entries.push({ binding, visibility, ...textureLayout(use, format) });
    }
    slots.push({ field, next });
    return names;
  };
  // Lavapipe reads a storage texture three times as fast as a sampled one, so inputs take the slots that outputs leave.
  let spareSlots = MAX_STORAGE_TEXTURES;
  for (const [name, [access]] of Object.entries(pass.fields)) if (access !== 'read') spareSlots -= planeCount(name);
  for (const [name, [access, { format }]] of Object.entries(pass.fields)) {
    const input = (): Use => {
      if (pass.yardstick || spareSlots < planeCount(name)) return 'sampled';
      spareSlots -= planeCount(name);
      return 'read';
    };
    const use = access === 'write' ? 'write' : access === 'update' ? 'read_write' : input();
    const texel = format.endsWith('float') ? 'vec4f' : 'vec4u';
    const loads = bind(name, false, use, format).map(
      (own) => `textureLoad(${own}, at${use === 'sampled' ? ', 0' : ''})`,
    );
    if (use === 'write') continue;
    const value = loads.length > 1 ? `vec4u(${loads[0]}.xy, ${loads[1]}.xy)` : loads[0];
    lines.push(`fn read_${name}(at: vec2i) -> ${texel} { return ${value}; }`);
    if (access !== 'replace') continue;
    // The copy starts at the call's corner, so a small call needs only a small copy.
    const stores = bind(name, true, 'write', format).map(
      (own, half) => `textureStore(${own}, at - p.origin, ${half ? 'texel.zwzw' : 'texel'});`,
    );
    lines.push(`fn replace_${name}(at: vec2i, texel: ${texel}) { ${stores.join(' ')} }`);
  }
  const kept = slots.filter(({ next }) => next).map(({ field }) => `replace_${field}(at, read_${field}(at));`);
  if (pass.skips) lines.push(`fn keep(at: vec2i) { ${kept.join(' ')} }`);
  if (pass.counters) {
    lines.push(declareCounterSet(pass.counters, entries.length, weighted));
    entries.push({ binding: entries.length, visibility, buffer: { type: 'storage' } });
    if (weighted) entries.push({ binding: entries.length, visibility, buffer: { type: 'read-only-storage' } });
  }
  const plain = pass.yardstick || cellRows === 1;
  const rows = pass.rowsPerThread ?? (pass.itemCost || plain ? 1 : cellRows);
  const [threadsX, threadsY] = rows > 1 || pass.itemCost ? [64, 1] : [16, 16];
  const flags = Object.entries({
    COLUMNS: pass.rowsPerThread,
    LIST: pass.itemCost,
    COUNTERS: pass.counters,
    ROW_AREAS: weighted,
    SKIPS: pass.skips,
    REPLACES: kept.length,
  });
  const defines = [...(pass.defines ?? []), ...flags.filter(([, on]) => on).map(([name]) => name)];
  const code = composeShader(['compute/main', pass.shader ?? pass.name], defines, sources);
  const arrays = [...(pass.words ?? []), ...(pass.skips ? ['activity'] : [])];
  const readOnly = onlyRead(arrays, code);
  for (const [index, name] of arrays.entries()) {
    lines.push(declareWords(name, entries.length, splits[index], readOnly.includes(name)));
    for (let part = splits[index] ? 2 : 1; part > 0; part--) {
      entries.push({
        binding: entries.length,
        visibility,
        buffer: { type: readOnly.includes(name) ? 'read-only-storage' : 'storage' },
      });
    }
  }
  lines.push(
    declareConstants({ THREADS_X: threadsX, THREADS_Y: threadsY, ROWS_PER_THREAD: rows, LIST_WIDTH, ...TILE }),
    code,
  );

  const layout = device.createBindGroupLayout({ label: pass.name, entries });
  const pipeline = await withModule(device, pass.name, lines.join('\n'), (module) =>
    device.createComputePipelineAsync({
      label: pass.name,
      layout: device.createPipelineLayout({ bindGroupLayouts: [layout] }),
      compute: { module },
    }),
  );
  return { pipeline, layout, uniforms, slots, tile: [threadsX, threadsY * rows] };
}

/** The ground, simplified and textured, and its water as a glTF binary: x east, y up and z south, in metres from the map's centre. */
import type { Node } from '@gltf-transform/core';
import { InputError } from '../../core/errors.ts';
import type { Grid } from '../../core/grid.ts';
import { type Heightmap, heightStatistics } from '../../core/heightmap.ts';
import type { River } from '../../landforms/rivers/river-map.ts';
import type { MapSource } from './masks-source.ts';
import type { Triangulation } from './mesh-simplify.ts';
import { meshTexture } from './mesh-texture.ts';
import { riversOf, seaOf, type WaterMesh } from './mesh-water.ts';

/** The most triangles and the largest texture fit in memory beside a map of 8192². */
const MESH_LIMITS = {
  triangles: { min: 2, max: 2_000_000, default: 500_000 },
  textureSide: { min: 0, max: 4096, default: 2048 },
} as const;
const LEAST_ERROR_M = 0.001;
/** Of the range of heights. */
const USUAL_ERROR = 0.001;
/** In linear light, with its opacity. */
const WATER_COLOUR = [0.006, 0.03, 0.04, 0.92] as const;

export interface MeshOptions {
  /** The most that a cell may lie above or below the mesh. By default, a thousandth of the range of heights. */
  readonly maxErrorM?: number;
  /** Where the error bound would need more, the mesh stops here, with a warning. */
  readonly maxTriangles?: number;
  /** The texture's longer side, if the map has as many cells. With 0 there is none, and only heights are fetched. */
  readonly textureSide?: number;
  /** The object's name in a scene. */
  readonly name?: string;
  /** Without it there is only the ground. */
  readonly water?: { readonly lakes: WaterMesh; readonly rivers: readonly River[] };
}

export interface Mesh {
  readonly bytes: Uint8Array;
  readonly triangles: number;
  readonly vertices: number;
  /** The most that any cell lies above or below the mesh. */
  readonly errorM: number;
  readonly warnings: readonly string[];
}

type Attributes = Record<'POSITION' | 'NORMAL' | 'TEXCOORD_0', Float32Array<ArrayBuffer>>;

function checkCount(name: string, count: number, { min, max }: { min: number; max: number }): void {
  if (Number.isInteger(count) && count >= min && count <= max) return;
  throw new InputError(
    `A mesh’s ${name} of ${count} is out of range: it must be a whole number from ${min} to ${max}.`,
  );
}

/** Each is the mean of its triangles' normals, weighted by their areas. */
function normalsOf(positions: Float32Array, indices: Uint32Array): Float32Array<ArrayBuffer> {
  const sums = new Float64Array(positions.length);
  for (let first = 0; first < indices.length; first += 3) {
    const [a, b, c] = [3 * indices[first], 3 * indices[first + 1], 3 * indices[first + 2]];
    for (let axis = 0; axis < 3; axis++) {
      const [u, v] = [(axis + 1) % 3, (axis + 2) % 3];
      const cross =
        (positions[b + u] - positions[a + u]) * (positions[c + v] - positions[a + v]) -
        (positions[b + v] - positions[a + v]) * (positions[c + u] - positions[a + u]);
      sums[a + axis] += cross;
      sums[b + axis] += cross;
      sums[c + axis] += cross;
    }
  }
  const normals = new Float32Array(sums.length);
  for (let first = 0; first < sums.length; first += 3) {
    const length = Math.hypot(sums[first], sums[first + 1], sums[first + 2]);
    for (let axis = 0; axis < 3; axis++) normals[first + axis] = sums[first + axis] / length;
  }
  return normals;
}

function attributesOf({ grid, heights }: Heightmap, { cells, indices }: Triangulation): Attributes {
  const { width, height, cellSizeM } = grid;
  const [positions, uvs] = [new Float32Array(1.5 * cells.length), new Float32Array(cells.length)];
  for (let vertex = 0; vertex < cells.length / 2; vertex++) {
    const [x, y] = [cells[2 * vertex], cells[2 * vertex + 1]];
    positions[3 * vertex] = (x - (width - 1) / 2) * cellSizeM[0];
    positions[3 * vertex + 1] = heights[y * width + x];
    positions[3 * vertex + 2] = (y - (height - 1) / 2) * cellSizeM[1];
    uvs[2 * vertex] = (x + 0.5) / width;
    uvs[2 * vertex + 1] = (y + 0.5) / height;
  }
  return { POSITION: positions, NORMAL: normalsOf(positions, indices), TEXCOORD_0: uvs };
}

function waterAttributes({ width, height, cellSizeM }: Grid, { vertices }: WaterMesh): Partial<Attributes> {
  const POSITION = new Float32Array(vertices.length);
  for (let first = 0; first < vertices.length; first += 3) {
    POSITION[first] = (vertices[first] - (width - 1) / 2) * cellSizeM[0];
    POSITION[first + 1] = vertices[first + 2];
    POSITION[first + 2] = (vertices[first + 1] - (height - 1) / 2) * cellSizeM[1];
  }
  const TEXCOORD_0 = new Float32Array((2 * vertices.length) / 3).map(
    (_, i) => (vertices[3 * (i >> 1) + (i & 1)] + 0.5) / (i & 1 ? height : width),
  );
  return { POSITION, NORMAL: POSITION.map((_, index) => Number(index % 3 === 1)), TEXCOORD_0 };
}

async function encodeGlb(
  name: string,
  map: Heightmap,
  ground: Triangulation,
  waters: readonly WaterMesh[],
  png?: Uint8Array,
): Promise<Uint8Array> {
  const { Document, TextureInfo, WebIO } = await import('@gltf-transform/core');
  const gltf = new Document();
  const buffer = gltf.createBuffer();
  const earth = gltf.createMaterial(name).setMetallicFactor(0).setRoughnessFactor(1);
  if (png) {
    const { CLAMP_TO_EDGE } = TextureInfo.WrapMode;
    earth.setBaseColorTexture(gltf.createTexture(name).setMimeType('image/png').setImage(png));
    earth.getBaseColorTextureInfo()?.setWrapS(CLAMP_TO_EDGE).setWrapT(CLAMP_TO_EDGE);
  }
  const scene = gltf.createScene(name);
  const nodeOf = (
    own: string,
    attributes: Partial<Attributes>,
    indices: Uint32Array<ArrayBuffer>,
    material = earth,
  ): Node => {
    const primitive = gltf.createPrimitive().setMaterial(material);
    primitive.setIndices(gltf.createAccessor().setArray(indices).setBuffer(buffer));
    for (const [semantic, values] of Object.entries(attributes)) {
      const type = semantic === 'TEXCOORD_0' ? 'VEC2' : 'VEC3';
      primitive.setAttribute(semantic, gltf.createAccessor().setType(type).setArray(values).setBuffer(buffer));
    }
    return gltf.createNode(own).setMesh(gltf.createMesh(own).addPrimitive(primitive));
  };
  scene.addChild(nodeOf(name, attributesOf(map, ground), ground.indices));
  if (waters.length > 0) {
    const water = gltf
      .createMaterial('Water')
      .setBaseColorFactor([...WATER_COLOUR])
      .setAlphaMode('BLEND')
      .setMetallicFactor(0)
      .setRoughnessFactor(0.06);
    const group = gltf.createNode('Water');
    for (const mesh of waters)
      group.addChild(
        nodeOf(`Water: ${mesh.name}`, waterAttributes(map.grid, mesh), Uint32Array.from(mesh.indices), water),
      );
    scene.addChild(group);
  }
  gltf.getRoot().setDefaultScene(scene);
  return new WebIO().writeBinary(gltf);
}

export async function writeMesh(source: MapSource, options: MeshOptions = {}): Promise<Mesh> {
  const { maxTriangles = MESH_LIMITS.triangles.default, textureSide = MESH_LIMITS.textureSide.default } = options;
  checkCount('triangle limit', maxTriangles, MESH_LIMITS.triangles);
  checkCount('texture side', textureSide, MESH_LIMITS.textureSide);
  if (options.maxErrorM !== undefined && !(options.maxErrorM >= LEAST_ERROR_M)) {
    throw new InputError(
      `A mesh’s error of ${options.maxErrorM} m is out of range: it must be ${LEAST_ERROR_M} m or more.`,
    );
  }
  const { grid } = source;
  if (grid.width < 2 || grid.height < 2) {
    throw new InputError(`A map of ${grid.width}×${grid.height} cells has no mesh: each side needs at least 2.`);
  }
  const png = textureSide > 0 ? await meshTexture(source, textureSide) : undefined;
  const map = { grid, heights: await source.heights() };
  const { min, max } = heightStatistics(map.heights);
  const maxErrorM = options.maxErrorM ?? Math.max(USUAL_ERROR * (max - min) || 0, LEAST_ERROR_M);
  const { triangulate } = await import('./mesh-simplify.ts');
  const mesh = triangulate(map, maxErrorM, maxTriangles);
  const { errorM } = mesh;
  const [{ water }, { seaLevelM = -Infinity }] = [options, source.settings];
  const waters = water
    ? [...(min <= seaLevelM ? [seaOf(grid, seaLevelM)] : []), water.lakes, riversOf(map, mesh, water.rivers)]
    : [];
  const capped =
    `The mesh reached its limit of ${maxTriangles} triangles with an error of ${Number(errorM.toPrecision(3))} m, ` +
    `not ${maxErrorM} m. Allow more triangles for a closer fit.`;
  return {
    bytes: await encodeGlb(
      options.name ?? 'Terrain',
      map,
      mesh,
      waters.filter(({ indices }) => indices.length > 0),
      png,
    ),
    triangles: mesh.indices.length / 3,
    vertices: mesh.cells.length / 2,
    errorM,
    warnings: options.maxErrorM !== undefined && errorM > maxErrorM ? [capped] : [],
  };
}

import { mat4, type Vec3, vec3, vec4 } from 'wgpu-matrix';
import { type CellPoint, type Grid, meanCellSizeM, type Size } from '../core/grid.ts';
import { clamp, radians } from '../core/math.ts';
import { axesAbove, cellOn, GLOBE_DEPTH, onSphere } from './globe.ts';

const FIELD_OF_VIEW = radians(36);
/** For an eye on the ground. */
const WIDE_FIELD_OF_VIEW = radians(55);
const FOCAL = 1 / Math.tan(FIELD_OF_VIEW / 2);
const [LOWEST_PITCH, HIGHEST_PITCH] = [radians(4), radians(89)];
const MIN_DISTANCE_CELLS = 12;

/** Pixels from the top left of the canvas. */
export type Pixel = readonly [x: number, y: number];

export interface Pose {
  readonly target: readonly number[];
  readonly distance: number;
  readonly yaw: number;
  readonly pitch: number;
}

export interface Ray {
  readonly origin: Vec3;
  readonly direction: Vec3;
}

export type Projection = '3D' | 'map' | 'globe';

/**
 * An orbit about a point, or the view straight down on it, flat or on a globe. The world's unit is one mean cell side, which keeps floats
 * equally precise at every scale: x is east, y is north, z is up, and the north-west cell is at the origin.
 */
export class Camera {
  projection: Projection = '3D';
  /** The canvas in CSS pixels, and how much of its right side, its top and its foot is covered. */
  viewport = { width: 1, height: 1, covered: 0, coveredAbove: 0, coveredBelow: 0 };
  /** A cell's sides in world units; y is negative, since rows run south. */
  cellScale: readonly [number, number] = [1, -1];
  /** It is replaced and never changed, so that an observer sees it move. */
  target: Vec3 = vec3.create();
  distance = 1;
  /** The eye's height above the ground, while it walks or flies. It then turns about itself, and not about the target. */
  clearance?: number;
  private extent: readonly [number, number] = [1, 1];
  private size: Size = { width: 2, height: 2 };
  private yaw = 0;
  private pitch = 1;

  get topDown(): boolean {
    return this.projection !== '3D';
  }

  get pose(): Pose {
    const { target, distance, yaw, pitch } = this;
    return { target: [...target], distance, yaw, pitch };
  }

  set pose({ target, distance, yaw, pitch }: Pose) {
    Object.assign(this, {
      clearance: undefined,
      target: vec3.create(...target),
      distance,
      yaw,
      pitch: clamp(pitch, LOWEST_PITCH, HIGHEST_PITCH),
    });
  }

  /** How far the top of the screen is turned from north, anticlockwise, in radians. */
  get heading(): number {
    return this.topDown ? 0 : this.yaw;
  }

  /** Looks at the whole map, whose typical height is `z`. */
  frame(grid: Grid, z: number): void {
    const cellM = meanCellSizeM(grid);
    this.cellScale = [grid.cellSizeM[0] / cellM, -grid.cellSizeM[1] / cellM];
    this.extent = [(grid.width - 1) * this.cellScale[0], (grid.height - 1) * -this.cellScale[1]];
    this.size = grid;
    this.clearance = undefined;
    const [east, south] = this.extent;
    this.yaw = radians(-18);
    this.pitch = radians(36);
    this.target = vec3.create(east / 2, -south * (this.topDown ? 0.5 : 0.54), z);
    // The nearest that shows every corner.
    const { height } = this.viewport;
    const [freeWidth, freeHeight] = this.free;
    if (this.projection === 'globe') {
      this.distance = (1.16 * FOCAL * this.globeRadius * height) / Math.min(freeWidth, freeHeight);
      return;
    }
    const { right, up } = this.axes;
    const corners = [0, east].flatMap((x) => [0, -south].map((y) => vec3.subtract([x, y, z], this.target)));
    const needed = (corner: Vec3): number => {
      const reach = Math.max(
        Math.abs(vec3.dot(corner, right)) / freeWidth,
        Math.abs(vec3.dot(corner, up)) / freeHeight,
      );
      return vec3.dot(corner, this.backward) + 1.05 * FOCAL * height * reach;
    };
    // The nearest corner is mostly empty sea or a cut side, so in 3D it may fall a little outside.
    this.distance = Math.max(...corners.map(needed)) * (this.topDown ? 1 : 0.88);
  }

  orbit(dx: number, dy: number): void {
    if (this.topDown) {
      this.pan(dx, dy);
      return;
    }
    if (this.clearance !== undefined) {
      const { eye } = this;
      this.pitch = clamp(this.pitch - dy * 0.0025, -HIGHEST_PITCH, HIGHEST_PITCH);
      this.stand(eye, this.clearance);
      this.turn(-dx * 0.0025);
      return;
    }
    this.yaw -= dx * 0.005;
    this.pitch = clamp(this.pitch + dy * 0.005, LOWEST_PITCH, HIGHEST_PITCH);
  }

  /** About the target, or while it walks about the eye. */
  turn(angle: number): void {
    const { eye, clearance } = this;
    this.yaw -= angle;
    if (clearance !== undefined) this.stand(eye, clearance);
  }

  /** Puts the eye at a place that is so far above the ground. At first it looks level. */
  stand(eye: ArrayLike<number>, clearance: number): void {
    if (this.clearance === undefined) this.pitch = 0;
    this.clearance = clearance;
    this.distance = Math.max(2 * clearance, MIN_DISTANCE_CELLS);
    this.target = vec3.addScaled(Array.from(eye), this.backward, -this.distance);
  }

  /** Drags the ground by a number of pixels. */
  pan(dx: number, dy: number): void {
    const yaw = this.heading;
    // Towards a pole the columns crowd together.
    const narrowing = this.projection === 'globe' ? Math.sin((-Math.PI * this.target[1]) / this.extent[1]) : 1;
    const right = -dx / this.pixelsPerUnit / Math.max(narrowing, 0.2);
    const ahead = dy / this.pixelsPerUnit / (this.topDown ? 1 : Math.max(Math.sin(this.pitch), 0.3));
    this.moveTarget(right * Math.cos(yaw) - ahead * Math.sin(yaw), right * Math.sin(yaw) + ahead * Math.cos(yaw));
  }

  /** Multiplies the distance, keeping what is under `pixel` in place. */
  zoom(factor: number, pixel: Pixel): void {
    const distance = clamp(this.distance * factor, MIN_DISTANCE_CELLS, 3 * FOCAL * Math.max(...this.extent));
    const { origin, direction } = this.ray(pixel);
    const along = Math.min((this.target[2] - origin[2]) / Math.min(direction[2], -1e-6), 2 * this.distance);
    const anchor = vec3.addScaled(origin, direction, along);
    const share = this.projection === 'globe' ? 0 : 1 - distance / this.distance;
    this.moveTarget((anchor[0] - this.target[0]) * share, (anchor[1] - this.target[1]) * share);
    this.distance = distance;
  }

  /** Slides the target along the line of sight to `distance`, where the ground is. The picture does not change. */
  focusAt(distance: number): void {
    const next = Math.max(distance, MIN_DISTANCE_CELLS);
    this.target = vec3.addScaled(this.eye, this.backward, -next);
    this.distance = next;
  }

  /** The pixel that shows the target. */
  get centre(): Pixel {
    return [this.free[0] / 2, this.viewport.coveredAbove + this.free[1] / 2];
  }

  /** The width and height that nothing covers. */
  get free(): Pixel {
    const { width, height, covered, coveredAbove, coveredBelow } = this.viewport;
    return [Math.max(width - covered, 1), Math.max(height - coveredAbove - coveredBelow, 1)];
  }

  /** The globe's half-width, half-height and centre, where the screen runs from -1 to 1. */
  get disc(): [number, number, number, number] {
    const { width, height } = this.viewport;
    const pixels = 2 * this.globeRadius * this.pixelsPerUnit;
    return [pixels / width, pixels / height, (2 * this.centre[0]) / width - 1, 1 - (2 * this.centre[1]) / height];
  }

  /** At the target. */
  get pixelsPerUnit(): number {
    return this.viewport.height / 2 / Math.tan(this.fieldOfView / 2) / this.distance;
  }

  /** Nothing above this z is in sight. */
  get ceiling(): number {
    return this.topDown || this.pitch < this.fieldOfView / 2 ? Infinity : this.eye[2];
  }

  get eye(): Vec3 {
    return vec3.addScaled(this.target, this.backward, this.distance);
  }

  /** Depth runs from 1 at the near plane to 0, which suits a float depth buffer. */
  get viewProjection(): Float32Array {
    const { width, height } = this.viewport;
    const shift = mat4.translation([this.disc[2], this.disc[3], 0]);
    if (this.projection === 'globe') {
      const rows = axesAbove(this.size, this.toCell(this.target)).flatMap((axis) => [...axis, 0]);
      const scale = mat4.scaling([this.disc[0], this.disc[1], GLOBE_DEPTH]);
      return mat4.multiply(shift, mat4.multiply(scale, mat4.transpose([...rows, 0, 0, 0, 1])));
    }
    const [halfWidth, halfHeight] = [width / 2 / this.pixelsPerUnit, height / 2 / this.pixelsPerUnit];
    const projection = this.topDown
      ? mat4.ortho(-halfWidth, halfWidth, -halfHeight, halfHeight, 1e6, -1e6)
      : mat4.perspectiveReverseZ(
          this.fieldOfView,
          width / height,
          Math.min(this.distance / 50, (this.clearance ?? Infinity) / 6),
        );
    const view = mat4.lookAt(this.eye, this.target, this.topDown ? [0, 1, 0] : [0, 0, 1]);
    return mat4.multiply(shift, mat4.multiply(projection, view));
  }

  ray([x, y]: Pixel): Ray {
    const { right, up } = this.axes;
    const across = vec3.addScaled(this.target, right, (x - this.centre[0]) / this.pixelsPerUnit);
    const through = vec3.addScaled(across, up, (this.centre[1] - y) / this.pixelsPerUnit);
    const origin = this.topDown ? vec3.addScaled(through, this.backward, this.distance) : this.eye;
    return { origin, direction: vec3.normalize(vec3.subtract(through, origin)) };
  }

  /** The place under a pixel when looking straight down, on the map or off it; undefined beside the globe. */
  placeBelow(pixel: Pixel): CellPoint | undefined {
    if (this.projection !== 'globe') return this.toCell(this.ray(pixel).origin);
    const [x, y] = pixel.map((at, axis) => (at - this.centre[axis]) / this.pixelsPerUnit / this.globeRadius);
    if (Math.hypot(x, y) > 1) return undefined;
    const [right, up, out] = axesAbove(this.size, this.toCell(this.target));
    return cellOn(
      this.size,
      vec3.addScaled(vec3.addScaled(vec3.scale(out, Math.sqrt(1 - x * x - y * y)), right, x), up, -y),
    );
  }

  /** What lies behind the eye or the globe is put far off screen. */
  project([x, y]: CellPoint, z: number): Pixel {
    const globe = this.projection === 'globe';
    const world = globe ? onSphere(this.size, [x, y]) : [x * this.cellScale[0], y * this.cellScale[1], z];
    const [across, up, facing, depth] = vec4.transformMat4([...world, 1], this.viewProjection);
    const { width, height } = this.viewport;
    return (globe ? facing : depth) > 0
      ? [((across / depth + 1) * width) / 2, ((1 - up / depth) * height) / 2]
      : [-1e5, -1e5];
  }

  centreOn([x, y]: CellPoint, z: number): void {
    if (this.clearance !== undefined) this.pose = { ...this.pose, pitch: radians(25) };
    this.target = vec3.create(x * this.cellScale[0], y * this.cellScale[1], z);
  }

  /** For when the ground is drawn this many times taller than before. */
  stretch(factor: number): void {
    this.target = vec3.multiply(this.target, [1, 1, factor]);
  }

  /** Comes close to a place. */
  visit(place: CellPoint, z: number): void {
    this.centreOn(place, z);
    this.distance = Math.max(0.3 * Math.max(...this.extent), MIN_DISTANCE_CELLS);
  }

  toCell(world: ArrayLike<number>): CellPoint {
    return [world[0] / this.cellScale[0], world[1] / this.cellScale[1]];
  }

  private get fieldOfView(): number {
    return this.clearance === undefined ? FIELD_OF_VIEW : WIDE_FIELD_OF_VIEW;
  }

  private get globeRadius(): number {
    return (this.size.width * this.cellScale[0]) / (2 * Math.PI);
  }

  private get backward(): Vec3 {
    if (this.topDown) return vec3.create(0, 0, 1);
    const level = Math.cos(this.pitch);
    return vec3.create(level * Math.sin(this.yaw), -level * Math.cos(this.yaw), Math.sin(this.pitch));
  }

  private get axes(): { right: Vec3; up: Vec3 } {
    const right = this.topDown ? vec3.create(1, 0, 0) : vec3.create(Math.cos(this.yaw), Math.sin(this.yaw), 0);
    return { right, up: vec3.cross(this.backward, right) };
  }

  private moveTarget(east: number, north: number): void {
    const [x, round] = [this.target[0] + east, 2 * Math.PI * this.globeRadius];
    const eastward = this.projection === 'globe' ? x - round * Math.floor(x / round) : clamp(x, 0, this.extent[0]);
    this.target = vec3.create(eastward, clamp(this.target[1] + north, -this.extent[1], 0), this.target[2]);
  }
}

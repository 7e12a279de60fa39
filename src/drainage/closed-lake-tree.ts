/**
 * Fill–Spill–Merge for steady flows. A depression is a binary tree of basins: a leaf for each pit, and a parent for each
 * pass where two basins meet. A basin is full when its whole area evaporates less than it gets. It then spills over the
 * pass into its sibling, and when both are full they rise as one.
 */
import { type LakeBed, SIDES_FIRST } from './closed-lake-ground.ts';
import { directionOf, donorsOf } from './routes.ts';

export const NONE = -1;

/** Sums over ranges of values that keep changing: a Fenwick tree. */
class RangeSums {
  private readonly partial: Float64Array;

  constructor(count: number) {
    this.partial = new Float64Array(count + 1);
  }

  add(index: number, value: number): void {
    for (let at = index + 1; at < this.partial.length; at += at & -at) this.partial[at] += value;
  }

  /** Of `start` up to but not including `end`. */
  sum(start: number, end: number): number {
    let total = 0;
    let [low, high] = [start, end];
    for (; high > low; high &= high - 1) total += this.partial[high];
    for (; low > high; low &= low - 1) total -= this.partial[low];
    return total;
  }
}

/** Arrays are by basin unless they say otherwise. A parent's number is above its children's. */
export class BasinTree {
  count = 0;
  /** By rank: the smallest basin that holds the cell. */
  readonly basinAt: Int32Array;
  /** The height of the pass at which a basin is full. */
  readonly brimM: Float32Array;
  /** The height at which a basin begins: its pit, or the pass between its children. */
  readonly floorM: Float32Array;
  /** The cell that a full basin spills from, and the direction in which it does. */
  readonly exit: Int32Array;
  readonly exitDirection: Uint8Array;
  /** The basin whose lake reaches into this one, which may be itself; `NONE` for dry ground. */
  readonly lake: Int32Array;
  /** For a basin with a lake of its own, in m³/s: what is left to cover its own cells. Infinite if it spills. */
  readonly spare: Float64Array;

  /** By rank: the leaf that the cell drains to. */
  private readonly pitAt: Int32Array;
  /** Two for each basin, or `NONE`. */
  private readonly children: Int32Array;
  /** Leads to the largest basin so far that holds this one. */
  private readonly union: Int32Array;
  private readonly leafCount: Int32Array;
  /** What a basin evaporates when full, in m³/s. */
  private readonly capacity: Float64Array;
  /** What drains to a leaf when the depression is dry, in m³/s. */
  private readonly supply: Float64Array;

  private constructor(
    private readonly bed: LakeBed,
    cells: number,
    basins: number,
  ) {
    this.basinAt = new Int32Array(cells);
    this.pitAt = new Int32Array(cells);
    this.brimM = new Float32Array(basins);
    this.floorM = new Float32Array(basins);
    this.exit = new Int32Array(basins);
    this.exitDirection = new Uint8Array(basins);
    this.lake = new Int32Array(basins).fill(NONE);
    this.spare = new Float64Array(basins);
    this.children = new Int32Array(2 * basins).fill(NONE);
    this.union = new Int32Array(basins);
    this.leafCount = new Int32Array(basins);
    this.capacity = new Float64Array(basins);
    this.supply = new Float64Array(basins);
  }

  /** `order` is what `bed.expose` returned. */
  static async balance(
    bed: LakeBed,
    order: Int32Array,
    rain: Float32Array,
    evaporationMPerS: number,
  ): Promise<BasinTree> {
    const { pace, snapshot } = bed;
    let pits = 0;
    await pace.each(order.length, (i) => {
      if (directionOf(snapshot.routes[order[i]]) < 0) pits++;
    });
    const tree = new BasinTree(bed, order.length, 2 * pits - 1);
    await pace.each(order.length, (i) => {
      tree.addCell(order[i], rain[order[i]], evaporationMPerS);
    });
    tree.brimM[tree.count - 1] = snapshot.level[order[0]];
    await tree.pour(pits);
    return tree;
  }

  private addBasin(floorM: number, leafCount: number): number {
    this.union[this.count] = this.count;
    this.floorM[this.count] = floorM;
    this.leafCount[this.count] = leafCount;
    return this.count++;
  }

  private largestAround(basin: number): number {
    const { union } = this;
    let at = basin;
    for (; union[at] !== at; at = union[at]) union[at] = union[union[at]];
    return at;
  }

  /** A pass belongs to the basin that it drains into, so that turning it to spill takes no water from that basin. */
  private addCell(cell: number, rainM3PerS: number, evaporationMPerS: number): void {
    const { bed, basinAt, pitAt } = this;
    const { rank, links } = bed;
    const { routes, surface, discharge } = bed.snapshot;
    const direction = directionOf(routes[cell]);
    const below = direction < 0 ? NONE : rank[bed.step(cell, direction)];
    const pit = below === NONE ? this.addBasin(surface[cell], 1) : pitAt[below];
    let basin = below === NONE ? pit : this.largestAround(basinAt[below]);
    pitAt[rank[cell]] = pit;
    basinAt[rank[cell]] = basin;
    this.capacity[basin] += evaporationMPerS * bed.areaM2(cell);
    this.supply[pit] += rainM3PerS;
    for (let donors = donorsOf(routes[cell]), k = 0; donors !== 0; donors >>= 1, k++) {
      if (donors & 1) this.supply[pit] += Math.max(discharge[bed.step(cell, k)], 0);
    }
    for (let turn = 0; turn < 8; turn++) {
      const k = SIDES_FIRST[turn];
      const other = links[cell] & (1 << k) ? bed.step(cell, k) : NONE;
      if (other === NONE || rank[other] > rank[cell]) continue;
      const beyond = this.largestAround(basinAt[rank[other]]);
      if (beyond === basin) continue;
      const parent = this.addBasin(surface[cell], this.leafCount[basin] + this.leafCount[beyond]);
      this.adopt(parent, 0, basin, cell, k);
      this.adopt(parent, 1, beyond, other, k ^ 4);
      basin = parent;
    }
  }

  private adopt(parent: number, side: number, child: number, exit: number, direction: number): void {
    this.children[2 * parent + side] = child;
    this.union[child] = parent;
    this.capacity[parent] += this.capacity[child];
    this.brimM[child] = this.floorM[parent];
    this.exit[child] = exit;
    this.exitDirection[child] = direction;
  }

  /** From the root down, so that all that spills into a basin is known before the basin is looked into. */
  private async pour(pits: number): Promise<void> {
    const { bed, children, leafCount, capacity, lake, spare } = this;
    const { pace } = bed;
    // Leaves are numbered so that those of any basin are a range.
    const firstLeaf = new Int32Array(this.count);
    const water = new RangeSums(pits);
    await pace.each(this.count, (done) => {
      const basin = this.count - 1 - done;
      const left = children[2 * basin];
      if (left === NONE) water.add(firstLeaf[basin], this.supply[basin]);
      else {
        firstLeaf[left] = firstLeaf[basin];
        firstLeaf[children[2 * basin + 1]] = firstLeaf[basin] + leafCount[left];
      }
    });
    const waterIn = (basin: number): number => water.sum(firstLeaf[basin], firstLeaf[basin] + leafCount[basin]);
    const surplusOf = (basin: number): number => waterIn(basin) - capacity[basin];

    await pace.each(this.count, (done) => {
      const basin = this.count - 1 - done;
      const [left, right] = [children[2 * basin], children[2 * basin + 1]];
      if (lake[basin] === NONE) {
        spare[basin] = left === NONE ? waterIn(basin) : surplusOf(left) + surplusOf(right);
        if (left === NONE || spare[basin] >= 0) lake[basin] = basin;
      }
      if (left === NONE) return;
      lake[left] = lake[basin];
      lake[right] = lake[basin];
      const fuller = lake[basin] !== NONE ? NONE : surplusOf(left) > 0 ? left : surplusOf(right) > 0 ? right : NONE;
      if (fuller === NONE) return;
      const landing = bed.step(this.exit[fuller], this.exitDirection[fuller]);
      water.add(firstLeaf[this.pitAt[bed.rank[landing]]], surplusOf(fuller));
      lake[fuller] = fuller;
      spare[fuller] = Infinity;
    });
  }
}

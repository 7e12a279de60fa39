/**
 * Lowers the lakes that lose more than they get, until each evaporates what reaches it.
 *
 * Level ground counts as tilted very slightly towards where it drains. So a pool can cover part of a level floor, at no
 * depth, and its area matches its inflow to half a cell on any ground.
 */
import { hasBothSides, LakeBed, SIDES_FIRST } from './closed-lake-ground.ts';
import type { LakeBedSnapshot } from './closed-lake-snapshot.ts';
import { BasinTree, NONE } from './closed-lake-tree.ts';
import { DIRECTION_SHIFT, DONOR_SHIFT, directionOf, donorsOf, EXIT, FLAT, OUTLET, POOL, SUBMERGED } from './routes.ts';

/** The lakes of one depression. */
interface DepressionLakes {
  /** By rank: the basin whose lake covers the cell, or `NONE`. */
  readonly lakeAt: Int32Array;
  /** By basin. */
  readonly levelM: Float32Array;
  /** By basin: the lowest cell of its lake, or `NONE`. */
  readonly bottom: Int32Array;
}

/** Raises each pool a cell at a time. It stands halfway between the last cell that it covers and the next. */
async function flood(
  bed: LakeBed,
  order: Int32Array,
  tree: BasinTree,
  evaporationMPerS: number,
): Promise<DepressionLakes> {
  const { surface } = bed.snapshot;
  const { basinAt } = tree;
  const [spare, lastWetM, firstDryM] = [tree.spare.slice(), tree.floorM.slice(), tree.brimM.slice()];
  const bottom = new Int32Array(tree.count).fill(NONE);
  // Reused to save memory: each entry is read just before it is replaced.
  const lakeAt = basinAt;
  await bed.pace.each(order.length, (i) => {
    const cell = order[i];
    let lake = tree.lake[basinAt[i]];
    if (lake === basinAt[i]) {
      const loss = evaporationMPerS * bed.areaM2(cell);
      if (spare[lake] >= loss / 2) {
        spare[lake] -= loss;
        lastWetM[lake] = surface[cell];
      } else {
        spare[lake] = -Infinity;
        firstDryM[lake] = Math.min(firstDryM[lake], surface[cell]);
        lake = NONE;
      }
    }
    lakeAt[i] = lake;
    if (lake !== NONE && bottom[lake] === NONE) bottom[lake] = cell;
  });
  const levelM = firstDryM;
  await bed.pace.each(tree.count, (basin) => {
    if (spare[basin] !== Infinity) levelM[basin] = (lastWetM[basin] + firstDryM[basin]) / 2;
  });
  return { lakeAt, levelM, bottom };
}

/** Sets levels and flags. Of the cells under water, only the exits have a direction afterwards. */
async function mark(bed: LakeBed, order: Int32Array, tree: BasinTree, waters: DepressionLakes): Promise<void> {
  const { surface, level, routes } = bed.snapshot;
  await bed.pace.each(order.length, (i) => {
    const cell = order[i];
    const lake = waters.lakeAt[i];
    const donors = donorsOf(routes[cell]) << DONOR_SHIFT;
    level[cell] = lake === NONE ? surface[cell] : waters.levelM[lake];
    if (lake === NONE) {
      if (directionOf(routes[cell]) < 0) routes[cell] = donors | POOL | OUTLET;
    } else if (tree.spare[lake] === Infinity) {
      const exit = cell === tree.exit[lake] ? EXIT | ((tree.exitDirection[lake] + 1) << DIRECTION_SHIFT) : 0;
      routes[cell] = donors | SUBMERGED | FLAT | exit;
    } else {
      routes[cell] = donors | SUBMERGED | POOL | (cell === waters.bottom[lake] ? OUTLET : FLAT);
    }
  });
}

/** Routes each lake to its exit or bottom, breadth first. */
async function routeLakes(bed: LakeBed, order: Int32Array, lakeAt: Int32Array): Promise<void> {
  const { queue, rank, links, pace } = bed;
  const { routes } = bed.snapshot;
  let count = 0;
  await pace.each(order.length, (i) => {
    if (lakeAt[i] !== NONE && routes[order[i]] & (EXIT | OUTLET)) queue[count++] = order[i];
  });
  await pace.repeat((next) => {
    if (next === count) return false;
    const cell = queue[next];
    for (let turn = 0; turn < 8; turn++) {
      const k = SIDES_FIRST[turn];
      if (!(links[cell] & (1 << k))) continue;
      const other = bed.step(cell, k);
      if (routes[other] & OUTLET || directionOf(routes[other]) >= 0) continue;
      if (lakeAt[rank[other]] !== lakeAt[rank[cell]]) continue;
      // A route that crosses here ends in this lake, so there is a way round by its end.
      if (k & 1 && hasBothSides(links[cell], k) && bed.crossed(cell, k)) continue;
      routes[other] |= ((k ^ 4) + 1) << DIRECTION_SHIFT;
      queue[count++] = other;
    }
    return true;
  });
}

async function markDonors(bed: LakeBed, order: Int32Array): Promise<void> {
  const { routes } = bed.snapshot;
  await bed.pace.each(order.length, (i) => {
    const k = directionOf(routes[order[i]]);
    if (k >= 0) routes[bed.step(order[i], k)] |= 1 << (DONOR_SHIFT + (k ^ 4));
  });
}

/**
 * Edits `snapshot.level` and `snapshot.routes` under the lake of each of its exits. Such a lake passes nothing on
 * before or after, so the lakes do not affect each other.
 */
export async function settleClosedLakes(snapshot: LakeBedSnapshot, evaporationMPerS: number): Promise<void> {
  const bed = new LakeBed(snapshot);
  for (const exit of snapshot.exits) {
    const order = await bed.expose(exit);
    const tree = await BasinTree.balance(bed, order, snapshot.rain, evaporationMPerS);
    const waters = await flood(bed, order, tree, evaporationMPerS);
    await mark(bed, order, tree, waters);
    await routeLakes(bed, order, waters.lakeAt);
    await markDonors(bed, order);
  }
}

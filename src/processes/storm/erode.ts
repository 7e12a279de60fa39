/**
 * Erosion and deposition. Water can carry a load in proportion to discharge × slope of its surface. With less it
 * takes up soil, and then rock, at a share of the shortfall a step; with more it drops a share of the excess. A thin
 * sheet carries less than that, so water cuts where it has gathered and leaves the slopes between. That would leave
 * knobs standing on the ridges, so a cell that is above all its neighbours is worn by splash as well.
 *
 * Cutting a bed flattens the slope that drives the cut, so the exchange is solved implicitly in the cell's own height:
 * in a large river it would otherwise overshoot and leave speckle.
 */

import { dither, hash } from '../../core/hash.ts';
import { addGround, MAX_GROUND, VOID, WATER_SHIFT } from '../../domain/cells.ts';
import { FLOW_UNITS } from './faces.ts';
import type { StormStage } from './stage.ts';

/** 1,024 m, which keeps a load far from the limit of its format. */
export const MAX_CAPACITY = 2 ** 26;
/** The most that a step moves the ground (16 m). A 32-bit float resolves a ground unit of this with bits to spare. */
export const MAX_EXCHANGE = 2 ** 20;

export const erode: StormStage = {
  name: 'erode',
  // A float that differs in its last bits may round to the next ground unit.
  tolerance: 1,
  apply(cell, { x, y, outlet, hardness, freedom, neighbours, flow, p }) {
    if (outlet || cell.ground === VOID) return;
    const depth = cell.water >>> WATER_SHIFT;
    let lowest = cell.ground;
    let highest = -MAX_GROUND;
    let outflow = 0;
    let power = 0;
    for (let k = 0; k < 8; k++) {
      const ground = neighbours[k].ground === VOID ? cell.ground : neighbours[k].ground;
      const surface = Math.max(ground, p.seaLevel) + (neighbours[k].water >>> WATER_SHIFT);
      lowest = Math.min(lowest, ground);
      highest = Math.max(highest, ground);
      outflow += Math.max(flow[k], 0);
      power += Math.max(flow[k], 0) * Math.max(cell.ground + depth - surface, 0) * p.perLength[k % 4];
    }

    const strength = ((p.capacity * depth) / FLOW_UNITS) * (depth / (depth + p.sheetDepth));
    const knob = outflow > 0 ? Math.max(cell.ground - Math.max(highest, p.seaLevel), 0) : 0;
    const shortfall = Math.min(strength * power + p.splash * knob, MAX_CAPACITY) - cell.sediment;
    const stiffness = 2 * strength * outflow;
    const rounding = dither(hash(x, y, p.seed), 0);
    let change: number;
    if (cell.ground <= p.seaLevel) {
      change = Math.min(cell.sediment, p.seaLevel + 1 - cell.ground);
    } else if (shortfall > 0) {
      const fromSoil = (shortfall * p.soilRate) / (1 + stiffness * p.soilRate);
      const rockRate = Math.min(p.rockRate * 2 ** -hardness, p.soilRate);
      const fromRock = (shortfall * rockRate) / (1 + stiffness * rockRate);
      const cut = Math.min(Math.max(Math.min(fromSoil, cell.soil), fromRock), MAX_EXCHANGE);
      // Half the way at most, since the neighbour may be rising to meet it.
      change = -Math.min(Math.floor(cut + rounding), (cell.ground - Math.max(lowest, p.seaLevel + 1)) >> 1);
    } else {
      const dropped = Math.min((-shortfall * p.settleRate) / (1 + stiffness * p.settleRate), MAX_EXCHANGE);
      change = Math.min(Math.floor(dropped + rounding), cell.sediment);
    }
    change = Math.min(change, Math.max(Math.min(highest + p.lip, MAX_GROUND) - cell.ground, 0));
    if (freedom < 1) change = Math.trunc(Math.min(change, MAX_EXCHANGE) * freedom);
    addGround(cell, change);
    cell.sediment -= change;
  },
};

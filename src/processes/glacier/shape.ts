/**
 * A glacier's size follows from the ice that flows through it (after Hergarten 2021). A flow is given as the area of
 * snowfield, in km², whose whole yearly snow would feed it.
 */
export const SHAPE_CONSTANTS = {
  /** For a flow of 1 km². */
  HALF_WIDTH_M: 420,
  WIDTH_POWER: 0.2,
} as const;

export function halfWidthM(flowKm2: number): number {
  return SHAPE_CONSTANTS.HALF_WIDTH_M * Math.max(flowKm2, 1e-12) ** SHAPE_CONSTANTS.WIDTH_POWER;
}

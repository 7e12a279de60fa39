/**
 * The one law of river incision, implicit in time (after Braun and Willett):
 *
 *   ∂h/∂t = −K Q^m (S − Sₐ)
 *
 * `power` is K Q^m × the step ÷ the distance to the receiver. In a step, the ground goes this share of the way to the
 * graded height, at which its slope to the receiver is Sₐ. It never passes that, so any step is stable.
 */
export function incisionShare(power: number): number {
  return power / (1 + power);
}

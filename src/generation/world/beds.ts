/**
 * Level beds, some hard and some soft. Where a slope is in balance with its rivers it is steeper by as much as its rock
 * is harder, so beds are a function from heights to heights. It always rises, so every stream keeps its course.
 */

/** From the lowest up: the share of the even slope that each covers, and the share of the relief that it then takes. */
export type Beds = readonly (readonly [across: number, up: number])[];

export function bedded(beds: Beds, share: number): number {
  let [left, risen] = [share, 0];
  for (const [across, up] of beds) {
    if (left < across) return risen + (up * left) / across;
    left -= across;
    risen += up;
  }
  return 1;
}

/** In ground units, but `dried`, which is in water units. */
export const AGES_COUNTERS = ['uplifted', 'subsided', 'eroded', 'deposited', 'left', 'dried'] as const;
export type AgesCounter = (typeof AGES_COUNTERS)[number];

/**
 * In ground units, but `dried`, which is in water units. `resized` is signed: the height that is gained in moving between
 * cells of different areas.
 */
export const AGES_COUNTERS = ['uplifted', 'subsided', 'eroded', 'deposited', 'left', 'dried', 'resized'] as const;
export type AgesCounter = (typeof AGES_COUNTERS)[number];

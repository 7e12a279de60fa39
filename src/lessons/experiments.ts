import { capture } from './capture.ts';
import { dam } from './dam.ts';
import { delta } from './delta.ts';
import type { Experiment } from './experiment.ts';
import { lake } from './lake.ts';
import { ridge } from './ridge.ts';

/** In the order that a class would take them. */
export const EXPERIMENTS = { ridge, lake, delta, dam, capture } satisfies Record<string, Experiment>;

export type ExperimentName = keyof typeof EXPERIMENTS;

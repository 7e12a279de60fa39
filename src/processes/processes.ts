/** Every process. A new one is a folder beside this file, and an entry here. */
import { AGES } from './ages/process.ts';
import { GLACIER } from './glacier/process.ts';
import { ROCKFALL } from './rockfall/process.ts';
import { SIMPLE } from './simple/process.ts';
import { STORM } from './storm/process.ts';

export const PROCESSES = [STORM, AGES, GLACIER, ROCKFALL, SIMPLE] as const;

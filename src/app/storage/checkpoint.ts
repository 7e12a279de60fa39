/** The copy of a map that it is brought back from when the GPU loses it. */
import { type Project, readManifest, unpack } from '../../api/projects.ts';
import type { StoredMap } from './map-store.ts';

/** A save, in memory. If it comes `after` one in the store, it holds only the parts that differ from that. */
export interface Capture {
  readonly after?: string;
  readonly manifest: string;
  readonly parts: ReadonlyMap<string, Blob>;
  readonly at: number;
}

export interface Checkpoint {
  readonly project: Project;
  readonly at: number;
  /** Set if it is just as it is in the store. */
  readonly kept?: StoredMap;
  /** Whether the map is known not to have changed since. */
  readonly current: boolean;
}

export function latestOf(
  stored: { kept: StoredMap; project: Project } | undefined,
  capture: Capture | undefined,
  current: boolean,
): Checkpoint | undefined {
  if (!capture || (capture.after !== undefined && capture.after !== stored?.kept.stamp))
    return stored && { ...stored, at: stored.kept.savedAt, current };
  const part: Project['part'] = async (name, words) => {
    const blob = capture.parts.get(name);
    if (!blob && stored) return stored.project.part(name, words);
    return unpack(name, new Uint8Array(await (blob ?? new Blob()).arrayBuffer()), words);
  };
  return { project: { manifest: readManifest(capture.manifest), part }, at: capture.at, current: false };
}

/** Such as “12 seconds ago”. */
export function ageOf({ at }: Checkpoint): string {
  const seconds = Math.max((Date.now() - at) / 1000, 1);
  const units = [
    ['day', 86_400],
    ['hour', 3600],
    ['minute', 60],
  ] as const;
  const [unit, length] = units.find(([, own]) => seconds >= 2 * own) ?? (['second', 1] as const);
  return new Intl.RelativeTimeFormat('en').format(-Math.round(seconds / length), unit);
}

/** A profile, set beside the time of the whole work and of a copy. */
import type { Profile } from '../compute/profile.ts';

export interface ProfileRow {
  readonly name: string;
  readonly dispatches: number;
  readonly ms: number;
  readonly percent: number;
  readonly megabytes?: number;
  /** Its bytes a second, against those of a copy. */
  readonly bandwidthPercent?: number;
}

/** The rest are left out of a table. */
const SHOWN_PERCENT = 0.5;

/** The slowest first. What the passes leave of `wholeMs` went on the host, on transfers and on waiting. */
export function rowsOf({ passes }: Profile, wholeMs: number, copyBytesPerMs: number): ProfileRow[] {
  if (passes.size === 0) return [];
  const rest = [...passes.values()].reduce((left, { ms }) => left - ms, wholeMs);
  return [...passes.values(), { name: 'host and transfers', dispatches: 0, ms: Math.max(rest, 0), bytes: undefined }]
    .map(({ bytes, ...row }) => ({
      ...row,
      percent: (100 * row.ms) / wholeMs,
      ...(bytes && row.ms > 0 && { megabytes: bytes / 1e6, bandwidthPercent: (100 * bytes) / row.ms / copyBytesPerMs }),
    }))
    .sort((a, b) => b.ms - a.ms);
}

export function profileLines(rows: readonly ProfileRow[]): string[] {
  if (rows.length === 0) return ['This adapter has no clock, so its passes cannot be timed.'];
  const whole = (value: number | undefined): string => (value ? Math.round(value).toLocaleString('en') : '');
  const table = [
    ['Pass', 'Dispatches', 'ms', '% of time', 'MB moved', '% of a copy’s bandwidth'],
    ...rows
      .filter(({ percent }) => percent >= SHOWN_PERCENT)
      .map((row) => [
        row.name,
        whole(row.dispatches),
        row.ms.toFixed(1),
        row.percent.toFixed(1),
        whole(row.megabytes),
        whole(row.bandwidthPercent),
      ]),
  ];
  const widths = table[0].map((_, column) => Math.max(...table.map((row) => row[column].length)));
  const padded = (text: string, column: number): string => text[column ? 'padStart' : 'padEnd'](widths[column]);
  return table.map((row) => row.map(padded).join('  ').trimEnd());
}

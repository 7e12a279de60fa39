/** Results go to standard output, and everything else to standard error. */
import { clearProgress } from './progress.ts';

export { progress } from './progress.ts';

/** Control characters in a file's name or contents must not reach the terminal. */
function printable(text: string): string {
  return text.replace(/[^\P{Cc}\n]/gu, '\uFFFD');
}

export function note(text: string): void {
  clearProgress();
  process.stderr.write(`${printable(text)}\n`);
}

const warned = new Set<string>();

/** Each is printed once. */
export function warn(warnings: readonly string[]): void {
  for (const warning of warnings) {
    if (!warned.has(warning)) note(`Warning: ${warning}`);
    warned.add(warning);
  }
}

export function toJson(result: object): string {
  return `${JSON.stringify(result, null, 2)}\n`;
}

/** Prints `result` as JSON, or `rows` as aligned columns. */
export function print(json: boolean | undefined, result: object, rows: readonly (readonly string[])[]): void {
  const widthOf = (column: number): number =>
    Math.max(...rows.map((row) => (column < row.length - 1 ? row[column].length : 0)));
  const lines = rows.map((row) =>
    row
      .map((text, column) => text.padEnd(widthOf(column)))
      .join('  ')
      .trimEnd(),
  );
  clearProgress();
  process.stdout.write(json ? toJson(result) : `${printable(lines.join('\n'))}\n`);
}

export function figure(value: number, digits = 4): string {
  return value.toLocaleString('en', { maximumSignificantDigits: digits });
}

/** The end of a command's `--help`. Each line is what follows `thalweg`. */
export function exampleHelp(...lines: string[]): string {
  return `\nExample${lines.length > 1 ? 's' : ''}:\n${lines.map((line) => `  thalweg ${line}`).join('\n')}`;
}

/** What is said if a signal ends the command. */
export const interruption = { note: 'No file was changed.' };

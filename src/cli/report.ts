/** Results go to standard output, and everything else to standard error. */

/** Control characters in a file's name or contents must not reach the terminal. */
function printable(text: string): string {
  return text.replace(/[^\P{Cc}\n]/gu, '\uFFFD');
}

export function note(text: string): void {
  process.stderr.write(`${printable(text)}\n`);
}

export function warn(warnings: readonly string[]): void {
  for (const warning of warnings) note(`Warning: ${warning}`);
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
  process.stdout.write(json ? toJson(result) : `${printable(lines.join('\n'))}\n`);
}

export function figure(value: number, digits = 4): string {
  return value.toLocaleString('en', { maximumSignificantDigits: digits });
}

/** Redraws one line on a terminal; in a log, writes a line every few seconds. */
export function progress(label: string): (done: number) => void {
  const { isTTY } = process.stderr;
  let last = performance.now();
  return (done) => {
    if (done === 1 && isTTY) process.stderr.write('\r\x1b[K');
    if (done === 1 || performance.now() - last < (isTTY ? 100 : 5000)) return;
    last = performance.now();
    process.stderr.write(`${isTTY ? '\r' : ''}${label}: ${Math.floor(100 * done)}%${isTTY ? '' : '\n'}`);
  };
}

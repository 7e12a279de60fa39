/** Files that claim far more than they hold, or hold far more than they claim, through the command line. */
import { writeFileSync } from 'node:fs';
import { deflateSync } from 'node:zlib';
import { beforeAll, expect, test } from 'vitest';
import { encodeChunk } from '../../src/io/formats/png-chunks.ts';
import { useFolder } from '../support/app.ts';
import { startCli } from '../support/cli.ts';
import { exr } from '../unit/formats/exr-fixture.ts';
import { tiff } from '../unit/formats/tiff-fixture.ts';

const path = useFolder();
const bomb = deflateSync(Buffer.alloc(2 ** 29));
const words = (...values) => Buffer.from(Uint32Array.from(values).buffer).swap32();
const pngOf = (side, IDAT) =>
  Buffer.concat([
    Buffer.from('\x89PNG\r\n\x1a\n', 'latin1'),
    ...Object.entries({ IHDR: Buffer.of(...words(side, side), 16, 0, 0, 0, 0), IDAT, IEND: Buffer.of() }).map(
      ([type, data]) => encodeChunk({ type, data }),
    ),
  ]);

/** A small deflated TIFF with `tail` after it, and with the counts and values of some tags replaced. */
function tiffWith(edits, tail = Buffer.of()) {
  const file = tiff({ width: 2, height: 2, values: [1, 2, 3, 4], compression: 'deflate' });
  const directory = file.readUInt32LE(4);
  for (let i = 0, at = directory + 2; i < file.readUInt16LE(directory); i++, at += 12) {
    const edit = edits(file.length)[file.readUInt16LE(at)];
    if (!edit) continue;
    file.writeUInt16LE(4, at + 2);
    file.writeUInt32LE(edit.count ?? 1, at + 4);
    file.writeUInt32LE(edit.value ?? 8, at + 8);
  }
  return Buffer.concat([file, tail]);
}

const FILES = {
  'bomb.png': () => pngOf(16, bomb),
  'bomb.tif': () => tiffWith((end) => ({ 273: { value: end }, 279: { value: bomb.length } }), bomb),
  'bomb.exr': () => exr({ width: 8192, height: 1, zipped: bomb.subarray(0, 32_000) }),
  'count.tif': () => tiffWith(() => ({ 273: { count: 2 ** 27 } })),
  'huge.r16': () => {
    writeFileSync(path('huge.json'), '{"width":40000,"height":40000,"bbp":16}');
    return Buffer.alloc(12);
  },
};
for (const side of [8192, 40_000, 2_000_000_000]) {
  Object.assign(FILES, {
    [`${side}.png`]: () => pngOf(side, deflateSync(Buffer.alloc(100))),
    [`${side}.tif`]: () => tiffWith(() => ({ 256: { value: side }, 257: { value: side }, 278: { value: side } })),
    [`${side}.exr`]: () => exr({ width: side, height: side }),
    [`${side}.asc`]: () => `ncols ${side}\nnrows ${side}\ncellsize 1\n1 2 3`,
    [`${side}.json`]: () => JSON.stringify({ width: side, height: side, heights: [1, 2, 3] }),
  });
}

async function measure(name) {
  const { code, stderr } = await startCli(['info', path(name)], { NODE_OPTIONS: `--require ${path('usage.cjs')}` })
    .done;
  const { maxRSS, userCPUTime, systemCPUTime } = JSON.parse(stderr.match(/\{"userCPUTime.*/)[0]);
  return { code, stderr, megabytes: maxRSS / 1000, seconds: (userCPUTime + systemCPUTime) / 1e6 };
}

let idle;
beforeAll(async () => {
  writeFileSync(path('usage.cjs'), 'process.on("exit", () => console.error(JSON.stringify(process.resourceUsage())))');
  // The first run in a checkout also builds the command line.
  await measure('absent');
  idle = await measure('absent');
});

test.each(Object.keys(FILES))('%s is refused within a second of start-up, and 300 MB', async (name) => {
  writeFileSync(path(name), FILES[name]());
  const { code, stderr, megabytes, seconds } = await measure(name);
  expect([code, stderr]).toEqual([2, expect.stringContaining(`error: ${name}: `)]);
  expect(megabytes).toBeLessThan(300);
  expect(seconds - idle.seconds).toBeLessThan(1);
});

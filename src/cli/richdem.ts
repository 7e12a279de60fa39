import { spawnSync } from 'node:child_process';
import type { Heightmap } from '../core/heightmap.ts';
import { note } from './report.ts';

/** The median of up to three runs, on heights from standard input. Loading and copying are not timed. */
const SCRIPT = `
import sys, time, numpy, richdem
heights = numpy.frombuffer(sys.stdin.buffer.read(), numpy.float32).reshape(int(sys.argv[1]), -1)
times = []
while len(times) < 3 and sum(times) < 20:
    ground = richdem.rdarray(heights.copy(), no_data=-9999, geotransform=[0, 1, 0, 0, 0, -1])
    start = time.perf_counter()
    richdem.FillDepressions(ground, epsilon=True, in_place=True)
    richdem.FlowAccumulation(ground, method="D8")
    times.append(time.perf_counter() - start)
print("seconds", sorted(times)[len(times) // 2])
`;

/** Times RichDEM in the Python that `RICHDEM_PYTHON` names, or else in `python3`. */
export async function timeRichDem({ grid, heights }: Heightmap): Promise<number | undefined> {
  const python = process.env.RICHDEM_PYTHON ?? 'python3';
  const options = { input: heights, env: { ...process.env, OMP_NUM_THREADS: '1' }, maxBuffer: 2 ** 26 };
  const { stdout } = spawnSync(python, ['-c', SCRIPT, String(grid.height)], options);
  const found = /^seconds (\S+)/m.exec(String(stdout));
  if (!found) note(`RichDEM did not run in ${python}. To compare with it, set RICHDEM_PYTHON to a Python that has it.`);
  return found ? Number(found[1]) : undefined;
}

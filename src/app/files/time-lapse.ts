/** Runs the chosen model, and saves what the view shows of it as a video. The panel loads this only when it is asked for. */
import {
  BufferTarget,
  CanvasSource,
  getFirstEncodableVideoCodec,
  Mp4OutputFormat,
  Output,
  QUALITY_HIGH,
  WebMOutputFormat,
} from 'mediabunny';
import type { JobOptions } from '../../api/index.ts';
import { InputError } from '../../core/errors.ts';
import { radians } from '../../core/math.ts';
import type { App } from '../app.ts';
import { ask } from '../dialog.ts';
import { make, tell } from '../page.ts';
import { stemOf } from './export-run.ts';
import { download } from './files.ts';
import { formWith, group, labelled, numberField, reveal } from './import-fields.ts';
import { pictureOfView } from './view-picture.ts';

const FRAMES_A_SECOND = 24;
/** Every encoder takes a picture of this width. */
const WIDEST = 1920;

interface Choice {
  readonly seconds: number;
  readonly stepsPerFrame: number;
  readonly turnDeg: number;
}

function askForTimeLapse({ process, camera }: App): Promise<Choice | undefined> {
  return ask<Choice>('Time-lapse', (answer) => {
    const field = (name: string, value: number, limits: Parameters<typeof numberField>[1]): HTMLInputElement =>
      Object.assign(numberField(name, limits), { value: `${value}` });
    const fields = [
      field('seconds', 4, { min: 0.1, max: 60 }),
      field('steps', process.water ? 20 : 1, { min: 1, max: 1000, whole: true }),
      field('turn', 0, { min: -360, max: 360 }),
    ];
    const rows = group(
      '',
      labelled('Length', fields[0], 's'),
      labelled('For each frame', fields[1], `${process.stepName}s`),
      ...(camera.topDown ? [] : [labelled('Turn the camera', fields[2], '°')]),
    );
    reveal(rows);
    const submit = (): void => {
      const [seconds, stepsPerFrame, turnDeg] = fields.map((own) => own.valueAsNumber);
      answer({ seconds, stepsPerFrame, turnDeg });
    };
    const [form, press] = formWith('Record', submit, rows);
    const remark = make(
      'p',
      {},
      `Runs ${process.label} from here, and films the view at ${FRAMES_A_SECOND} frames a second. Undo takes the run back.`,
    );
    return {
      body: [make('div', { className: 'import narrow' }, make('div', { className: 'side' }, remark, form))],
      buttons: [press],
    };
  });
}

/** If it is cancelled, the frames so far are saved. */
async function record(
  app: App,
  { seconds, stepsPerFrame, turnDeg }: Choice,
  { signal, onProgress }: Required<JobOptions>,
): Promise<void> {
  const { map, camera, process, runner } = app;
  if (!map) return;
  let picture = await pictureOfView(app, signal);
  const shrink = Math.min(WIDEST / Math.max(picture.width, picture.height), 1);
  const [width, height] = [picture.width, picture.height].map((side) => 2 * Math.ceil((side * shrink) / 2));
  const codec = await getFirstEncodableVideoCodec(['avc', 'vp9', 'vp8'], { width, height });
  if (!codec) throw new InputError('This browser cannot encode video. Use Chrome or Edge.');
  const [canvas, target] = [new OffscreenCanvas(width, height), new BufferTarget()];
  const output = new Output({ format: codec === 'avc' ? new Mp4OutputFormat() : new WebMOutputFormat(), target });
  const track = new CanvasSource(canvas, { codec, bitrate: QUALITY_HIGH });
  output.addVideoTrack(track, { frameRate: FRAMES_A_SECOND });
  await output.start();
  const frames = Math.round(seconds * FRAMES_A_SECOND);
  let done = 0;
  map.terrain.undoHistory.endRun();
  map.terrain.undoHistory.runName = undefined;
  try {
    for (;;) {
      canvas.getContext('2d')?.drawImage(picture, 0, 0, width, height);
      picture.close();
      await track.add(done / FRAMES_A_SECOND, 1 / FRAMES_A_SECOND);
      onProgress(++done / frames);
      if (done >= frames) break;
      await map.terrain.stepper.run(process, stepsPerFrame, { signal }, true);
      runner.seconds += 1 / FRAMES_A_SECOND;
      camera.turn(radians(turnDeg) / (frames - 1));
      picture = await pictureOfView(app, signal);
    }
  } catch (error) {
    if (!signal.aborted) return output.cancel().then(() => Promise.reject(error));
  }
  await output.finalize();
  const name = `${stemOf(map)}_time-lapse${output.format.fileExtension}`;
  download(name, new Blob([target.buffer as ArrayBuffer], { type: output.format.mimeType }));
  tell(`Saved ${name}: ${done} frames of ${width} × ${height} pixels.`);
}

/** It leaves the map paused. */
export async function recordTimeLapse(app: App): Promise<void> {
  await app.afterJobs();
  await app.runner.pause();
  const choice = await askForTimeLapse(app);
  if (choice) await app.job('Filming', (job) => record(app, choice, job));
}

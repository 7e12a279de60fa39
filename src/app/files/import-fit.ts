import type { Fit } from '../../api/formats.ts';
import { sizeWithin } from '../../api/maps.ts';
import { MAX_SIDE, MIN_SIDE, type Rect, type Size } from '../../core/grid.ts';
import { clamp } from '../../core/math.ts';
import { make } from '../page.ts';
import { choiceField, group, labelled, numberField, reveal } from './import-fields.ts';
import type { Preview } from './import-preview.ts';
import { describeCells } from './import-text.ts';

/** Every device that runs the app has room for this. */
const OFFERED_SIDE = 4096;
const SIDES = { min: MIN_SIDE, max: MAX_SIDE, whole: true };

/** The offer to crop or resample a file that is too large. The crop is a frame that can be dragged over the picture. */
export class FitOffer {
  readonly frame = make('div', { className: 'crop', hidden: true });
  private readonly way = choiceField('fit', { resample: 'Resample all of it', crop: 'Crop a part' });
  private readonly side = numberField('side', SIDES);
  private readonly rect = {
    x: numberField('cropX', { min: 0, whole: true }),
    y: numberField('cropY', { min: 0, whole: true }),
    width: numberField('cropWidth', SIDES),
    height: numberField('cropHeight', SIDES),
  };
  private readonly resampling = group('', labelled('Longer side', this.side, 'cells'));
  private readonly cropping = group(
    '',
    labelled('Width', this.rect.width, 'cells'),
    labelled('Height', this.rect.height, 'cells'),
    labelled('From column', this.rect.x),
    labelled('From row', this.rect.y),
  );
  private readonly outcome = make('p');
  readonly fields = group(
    `A map is at most ${MAX_SIDE} cells a side`,
    labelled('To fit', this.way),
    this.resampling,
    this.cropping,
    this.outcome,
  );
  private file?: Pick<Preview, 'size' | 'cellSizeM'>;

  constructor(picture: HTMLElement) {
    this.fields.oninput = (event) => {
      // The file need not be read again.
      event.stopPropagation();
      this.refresh();
    };
    picture.onpointermove = picture.onpointerdown = ({ buttons, clientX, clientY }) => {
      if (buttons !== 1 || this.frame.hidden) return;
      const { left, top, width, height } = picture.getBoundingClientRect();
      this.centre((clientX - left) / width, (clientY - top) / height);
    };
  }

  get chosen(): Fit {
    if (!this.file) return {};
    return this.way.value === 'crop' ? { crop: this.crop } : { resample: this.side.valueAsNumber };
  }

  offer(preview: Preview): void {
    const before: Size | undefined = this.file?.size;
    this.file = preview.oversize ? preview : undefined;
    reveal(this.fields, preview.oversize);
    const { width, height } = preview.size;
    if (before?.width !== width || before.height !== height) {
      this.side.valueAsNumber = OFFERED_SIDE;
      for (const [name, side] of [
        ['width', width],
        ['height', height],
      ] as const) {
        this.rect[name].max = `${Math.min(side, MAX_SIDE)}`;
        this.rect[name].valueAsNumber = Math.min(side, OFFERED_SIDE);
      }
      this.centre(0.5, 0.5);
    }
    this.refresh();
  }

  private get crop(): Rect {
    const { x, y, width, height } = this.rect;
    return { x: x.valueAsNumber, y: y.valueAsNumber, width: width.valueAsNumber, height: height.valueAsNumber };
  }

  /** In shares of the picture. */
  private centre(across: number, down: number): void {
    if (!this.file) return;
    const start = (share: number, whole: number, part: number): number =>
      clamp(Math.round(share * whole - part / 2), 0, whole - part);
    this.rect.x.valueAsNumber = start(across, this.file.size.width, this.crop.width);
    this.rect.y.valueAsNumber = start(down, this.file.size.height, this.crop.height);
    this.refresh();
  }

  private refresh(): void {
    const cropping = this.way.value === 'crop';
    this.frame.hidden = !this.file || !cropping;
    if (!this.file) return;
    const { size, cellSizeM } = this.file;
    const { x, y, width, height } = this.crop;
    reveal(this.cropping, cropping);
    reveal(this.resampling, !cropping);
    this.rect.x.max = `${size.width - width}`;
    this.rect.y.max = `${size.height - height}`;
    const [across, down] = [size.width, size.height].map((side) => (cells: number) => `${(100 * cells) / side}%`);
    Object.assign(this.frame.style, { left: across(x), top: down(y), width: across(width), height: down(height) });
    const fitted = sizeWithin(size, this.side.valueAsNumber || OFFERED_SIDE);
    const cells = describeCells([
      (cellSizeM[0] * size.width) / fitted.width,
      (cellSizeM[1] * size.height) / fitted.height,
    ]);
    this.outcome.textContent = cropping
      ? 'Drag on the picture to move the frame.'
      : `That gives ${fitted.width} × ${fitted.height} cells of ${cells}.`;
  }
}

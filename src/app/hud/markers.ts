/** What is drawn over the map: sites, springs, the cursor, the section's line, Storm's window, and for the river tool the bays, the handles and the line being drawn. */

import { angleOf, distance, isSameCourse, spline } from '../../api/editing.ts';
import type { Bay, Site } from '../../api/index.ts';
import { nearestCell } from '../../api/maps.ts';
import { type Pixel, pixelOf, type ViewState } from '../../api/view.ts';
import type { CellPoint } from '../../core/grid.ts';
import { Observable, watch } from '../observable.ts';
import { byId, make, shape } from '../page.ts';
import type { StepMarks } from '../steps/step-marks.ts';
import { NamesTool } from '../tools/names-tool.ts';
import { handlesOf, type RiverEditor } from '../tools/river-editor.ts';
import { outlineOf, windowOf } from '../tools/storm-window.ts';
import type { Workspace } from '../workspace.ts';
import type { Inspector } from './inspector.ts';

/** A lesser bay is left out when its mark would be this near to another's. */
const BAY_GAP_PIXELS = 30;
const LINE_POINTS = 300;
const HOVER_PIXELS = 14;
const COMPASS = ['north', 'north-east', 'east', 'south-east', 'south', 'south-west', 'west', 'north-west'];

interface Note {
  readonly at: Pixel;
  readonly title: string;
  readonly text: string;
}

export function describeSite({ rank, kind, score, reasons }: Site): Pick<Note, 'title' | 'text'> {
  return {
    title: `${rank}. ${kind[0].toUpperCase()}${kind.slice(1)} · ${Math.round(100 * score)}%`,
    text: reasons.join(', '),
  };
}

/** What is out of sight lies far off, and breaks the line. */
function pathThrough(pixels: readonly Pixel[]): string {
  return pixels.map((pixel, i) => `${i > 0 && distance(pixel, pixels[i - 1]) < 1e4 ? 'L' : 'M'}${pixel}`).join('');
}

export class Markers extends Observable {
  /** The river that the keyboard is drawing. */
  path: readonly CellPoint[] = [];
  /** Where the pointer is. */
  pointer?: Pixel;
  readonly names: NamesTool;
  /** Replaced whole by each drawing. */
  private notes: readonly Note[] = [];

  constructor(
    private readonly workspace: Workspace,
    private readonly inspector: Inspector,
    private readonly rivers: RiverEditor,
    private readonly stepMarks: StepMarks,
  ) {
    super();
    this.names = new NamesTool(workspace, (cell) => this.heightAt(cell));
  }

  /** Keeps the marks up to date, and the note of the one that the pointer is on. */
  start(): void {
    watch(() => this.draw());
    watch(() => this.showNote(this.pointer));
  }

  private showNote(pixel: Pixel | undefined): void {
    const note = pixel && this.notes.findLast(({ at }) => distance(at, pixel) < HOVER_PIXELS);
    const box = byId('note');
    box.hidden = !note;
    if (!note) return;
    box.replaceChildren(make('strong', {}, note.title), make('p', {}, note.text));
    box.style.translate = `${note.at[0] + HOVER_PIXELS}px ${note.at[1] - HOVER_PIXELS}px`;
  }

  private draw(): void {
    const { viewState } = this.workspace;
    const notes: Note[] = [];
    const { riverBays: bays = [], sites = [] } = viewState?.riverMap ?? {};
    const tool =
      viewState && this.workspace.tool.marksRivers
        ? [...bays.flatMap((bay) => this.bay(viewState, bay, notes)), ...this.handles()]
        : [];
    const pins = viewState?.sites ? sites.toReversed().map((site) => this.site(viewState, site, notes)) : [];
    byId('markers').replaceChildren(
      ...tool,
      ...pins,
      ...(this.workspace.settings.names && !this.workspace.preview ? this.names.draw() : []),
      ...(this.workspace.tool.marksSteps && !this.workspace.preview ? this.stepMarks.draw() : []),
      ...(viewState && !this.workspace.preview ? this.marks(viewState) : []),
    );
    this.notes = notes;
  }

  /** The top of a cell: as it is now under the cursor, and elsewhere as it was opened. */
  heightAt(place: CellPoint): number {
    const { map } = this.workspace;
    if (!map) return 0;
    const { grid, parameters } = map.terrain;
    const [x, y] = nearestCell(grid, place);
    const { reading } = this.inspector;
    const near = reading && distance(reading.cell, [x, y]) < 1.5;
    const heightM = near ? reading.groundM + reading.waterM : map.source.heights[y * grid.width + x];
    return Math.max(
      Number.isNaN(heightM) ? map.heights.min || 0 : heightM,
      parameters.sea ? parameters.seaLevelM : -Infinity,
    );
  }

  private marks(viewState: ViewState): Element[] {
    const { keyboardCursor, settings } = this.workspace;
    const hover = keyboardCursor && this.workspace.hover;
    const at = (place: CellPoint): Pixel => pixelOf(viewState, place, this.heightAt(place));
    const { springs } = viewState.terrain.painting;
    const marks = springs.map(({ place }) =>
      shape('path', {
        class: 'spring',
        d: 'M0 -11Q6 -3 6 0A6 6 0 0 1 -6 0Q-6 -3 0 -11Z',
        transform: `translate(${at(place)})`,
      }),
    );
    const rect = windowOf(this.workspace);
    if (rect) marks.push(shape('path', { class: 'window', d: pathThrough(outlineOf(rect).map(at)) }));
    if (settings.section) marks.push(...this.sectionLine(viewState));
    if (this.path.length > 0) marks.push(shape('polyline', { class: 'draft', points: `${this.path.map(at)}` }));
    if (hover) {
      const d = 'M-16 0H-6M6 0H16M0 -16V-6M0 6V16M-6 -6H6V6H-6Z';
      marks.push(
        shape(
          'g',
          { class: 'cursor', transform: `translate(${at(hover)})` },
          shape('path', { d }),
          shape('path', { d }),
        ),
      );
    }
    return marks;
  }

  private sectionLine(viewState: ViewState): SVGElement[] {
    const { columns } = this.inspector;
    const { sea, seaLevelM } = viewState.terrain.parameters;
    const every = Math.ceil(columns.length / LINE_POINTS);
    const pixels = columns
      .filter(({ groundM }, index) => !Number.isNaN(groundM) && (index % every === 0 || index === columns.length - 1))
      .map(({ cell, groundM, waterM }) =>
        pixelOf(viewState, cell, Math.max(groundM + waterM, sea ? seaLevelM : -Infinity)),
      );
    if (pixels.length < 2) return [];
    const ends = [pixels[0], pixels[pixels.length - 1]].map((pixel, end) =>
      shape(
        'g',
        { class: 'end', transform: `translate(${pixel})` },
        shape('circle', { r: 8 }),
        shape('text', { y: 4 }, 'AB'[end]),
      ),
    );
    return [shape('path', { class: 'section', d: pathThrough(pixels) }), ...ends];
  }

  private bay(viewState: ViewState, { head, mouth, axisDeg, shelter }: Bay, notes: Note[]): Element[] {
    const [at, out] = [head, mouth].map((point) => pixelOf(viewState, point, viewState.terrain.parameters.seaLevelM));
    if (notes.some((note) => distance(note.at, at) < BAY_GAP_PIXELS)) return [];
    // A click there would take the handle.
    const handles = this.rivers.courses.flatMap((course) => handlesOf(this.workspace, course));
    if (handles.some((handle) => distance(handle, at) < BAY_GAP_PIXELS / 2)) return [];
    const text = `${Math.round(100 * shelter)}% sheltered, opens to the ${COMPASS[Math.round(axisDeg / 45) % 8]}. Click to grow a river.`;
    notes.push({ at, title: 'Bay', text });
    const transform = `translate(${at}) rotate(${(angleOf(at, out) * 180) / Math.PI})`;
    return [shape('path', { class: 'bay', d: 'M11 0L-4 -6Q-1 0 -4 6Z', transform })];
  }

  private handles(): Element[] {
    const { courses, selected, draft } = this.rivers;
    const line = draft ? [shape('polyline', { class: 'draft', points: `${spline(draft, 4)}` })] : [];
    const dots = courses.flatMap((course) =>
      (isSameCourse(selected, course) && draft ? draft : handlesOf(this.workspace, course)).map(([cx, cy]) =>
        shape('circle', {
          class: isSameCourse(selected, course) ? 'handle selected' : 'handle',
          cx,
          cy,
          r: isSameCourse(selected, course) ? 5 : 3.5,
        }),
      ),
    );
    return [...line, ...dots];
  }

  private site(viewState: ViewState, site: Site, notes: Note[]): Element {
    const at = pixelOf(viewState, site.place, site.heightM);
    notes.push({ at: [at[0], at[1] - 15], ...describeSite(site) });
    return shape(
      'g',
      { class: 'site', transform: `translate(${at})` },
      shape('path', { d: 'M0 0L-7 -9A9.5 9.5 0 1 1 7 -9Z' }),
      shape('text', { y: -11.5 }, `${site.rank}`),
    );
  }
}

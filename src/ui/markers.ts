/** What is drawn over the map: sites, and for the river tool the bays, the handles and the line being drawn. */
import type { Bay } from '../rivers/bays.ts';
import { angleOf, distance, spline } from '../rivers/line.ts';
import type { Site } from '../rivers/sites.ts';
import type { Pixel } from '../view/camera.ts';
import { pixelOf, type Sight } from '../view/view.ts';
import type { App } from './app.ts';
import { byId, make } from './page.ts';
import { handlesOf } from './river-gesture.ts';

/** A lesser bay is left out when its mark would be this near to another's. */
const BAY_GAP_PIXELS = 30;
const HOVER_PIXELS = 14;
const COMPASS = ['north', 'north-east', 'east', 'south-east', 'south', 'south-west', 'west', 'north-west'];

interface Note {
  readonly at: Pixel;
  readonly title: string;
  readonly text: string;
}

function shape(
  tag: string,
  attributes: Readonly<Record<string, string | number>>,
  ...children: (Node | string)[]
): Element {
  const element = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

export function describeSite({ rank, kind, score, reasons }: Site): Pick<Note, 'title' | 'text'> {
  return {
    title: `${rank}. ${kind[0].toUpperCase()}${kind.slice(1)} · ${Math.round(100 * score)}%`,
    text: reasons.join(', '),
  };
}

export class Markers {
  private notes: Note[] = [];
  private over?: Pixel;

  constructor(private readonly app: App) {}

  hover(pixel: Pixel | undefined): void {
    this.over = pixel;
    const note = pixel && this.notes.findLast(({ at }) => distance(at, pixel) < HOVER_PIXELS);
    const box = byId('note');
    box.hidden = !note;
    if (!note) return;
    box.replaceChildren(make('strong', {}, note.title), make('p', {}, note.text));
    box.style.translate = `${note.at[0] + HOVER_PIXELS}px ${note.at[1] - HOVER_PIXELS}px`;
  }

  draw(): void {
    const { sight, pointer } = this.app;
    this.notes = [];
    const { bays = [], sites = [] } = sight?.riverMap ?? {};
    const tool =
      sight && pointer === 'river' ? [...bays.flatMap((bay) => this.bay(sight, bay)), ...this.handles()] : [];
    const pins = sight?.sites ? sites.toReversed().map((site) => this.site(sight, site)) : [];
    byId('markers').replaceChildren(...tool, ...pins);
    this.hover(this.over);
  }

  private bay(sight: Sight, { head, mouth, axisDeg, shelter }: Bay): Element[] {
    const [at, out] = [head, mouth].map((point) => pixelOf(sight, point, sight.terrain.parameters.seaLevelM));
    if (this.notes.some((note) => distance(note.at, at) < BAY_GAP_PIXELS)) return [];
    const text = `${Math.round(100 * shelter)}% sheltered, opens to the ${COMPASS[Math.round(axisDeg / 45) % 8]}. Click to grow a river.`;
    this.notes.push({ at, title: 'Bay', text });
    const transform = `translate(${at}) rotate(${(angleOf(at, out) * 180) / Math.PI})`;
    return [shape('path', { class: 'bay', d: 'M11 0L-4 -6Q-1 0 -4 6Z', transform })];
  }

  private handles(): Element[] {
    const { courses, selected, draft } = this.app.rivers;
    const line = draft ? [shape('polyline', { class: 'draft', points: `${spline(draft, 4)}` })] : [];
    const dots = courses.flatMap((course) =>
      (course === selected && draft ? draft : handlesOf(this.app, course)).map(([cx, cy]) =>
        shape('circle', {
          class: course === selected ? 'handle selected' : 'handle',
          cx,
          cy,
          r: course === selected ? 5 : 3.5,
        }),
      ),
    );
    return [...line, ...dots];
  }

  private site(sight: Sight, site: Site): Element {
    const at = pixelOf(sight, site.place, site.heightM);
    this.notes.push({ at: [at[0], at[1] - 15], ...describeSite(site) });
    return shape(
      'g',
      { class: 'site', transform: `translate(${at})` },
      shape('path', { d: 'M0 0L-7 -9A9.5 9.5 0 1 1 7 -9Z' }),
      shape('text', { y: -11.5 }, `${site.rank}`),
    );
  }
}

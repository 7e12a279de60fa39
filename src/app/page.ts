/** The parts of `index.html` that tell a person what is happening. All text goes in as text, never as markup. */

import type { JobOptions } from '../api/index.ts';
import { DestroyedError, isCancelled, messageOf } from '../core/errors.ts';

const NOTE_MS = 15_000;
const MAX_MESSAGES = 4;

/** A way on, which a message offers as a button. */
export interface Remedy {
  readonly label: string;
  take(): unknown;
}

/** A failure that comes with a way on. */
export class RemediableError extends Error {
  constructor(
    message: string,
    readonly remedy?: Remedy,
  ) {
    super(message);
  }
}

/** Each may take a failure over from `report`, by returning true. */
export const failureHandlers = new Set<(error: unknown) => boolean>();

export function byId<T extends HTMLElement = HTMLElement>(id: string): T {
  const element = document.getElementById(id);
  if (!element) throw new Error(`The page has no #${id}.`);
  return element as T;
}

export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<NoInfer<HTMLElementTagNameMap[Tag]>> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export function shape(
  tag: string,
  attributes: Readonly<Record<string, string | number>>,
  ...children: (Node | string)[]
): SVGElement {
  const element = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/** For a screen reader alone. */
export function announce(text: string): void {
  byId('spoken').textContent = text;
}

function showInDialog(text: string): void {
  const dialog = document.querySelector('dialog[open]');
  dialog?.querySelector('.message')?.remove();
  dialog?.lastElementChild?.before(make('p', { className: 'message error', role: 'alert' }, text));
}

/** A note fades by itself; an error or a lasting note stays until it is dismissed, or a remedy is taken. */
export function tell(text: string, kind: 'note' | 'lasting' | 'error' = 'note', ...remedies: Remedy[]): void {
  const list = byId('messages');
  const buttonFor = (remedy?: Remedy): HTMLElement => {
    const onclick = (): void => {
      message.remove();
      remedy?.take();
    };
    return make('button', { type: 'button', className: remedy ? 'remedy' : '', onclick }, remedy?.label ?? 'Dismiss');
  };
  const buttons = [...remedies, undefined].map(buttonFor);
  const message: HTMLElement = make('div', { className: `message ${kind}` }, make('span', {}, text), ...buttons);
  if (kind === 'error') message.role = 'alert';
  withdraw(text);
  if (list.children.length >= MAX_MESSAGES) list.firstChild?.remove();
  list.append(message);
  // An open dialog lies over the page's own messages.
  if (kind === 'error') showInDialog(text);
  if (kind === 'note') setTimeout(() => message.remove(), NOTE_MS);
}

/** Takes away a message that is no longer true. */
export function withdraw(text: string): void {
  for (const message of [...byId('messages').children]) if (message.firstChild?.textContent === text) message.remove();
}

export function clearErrors(): void {
  for (const message of document.querySelectorAll('.message.error')) message.remove();
}

/** Shows a failure. Cancelling is none. */
export function report(error: unknown): void {
  // Work that was waiting for a map is dropped with it.
  if (error instanceof DestroyedError) return;
  if (isCancelled(error) || [...failureHandlers].some((handle) => handle(error))) return;
  tell(messageOf(error), 'error', ...(error instanceof RemediableError && error.remedy ? [error.remedy] : []));
}

/** Runs `work` with a progress bar and a Cancel button. */
export async function withProgress<T>(label: string, work: (job: Required<JobOptions>) => Promise<T>): Promise<T> {
  const controller = new AbortController();
  const bar = byId<HTMLProgressElement>('job-progress');
  bar.removeAttribute('value');
  byId('job-label').textContent = label;
  byId('job-cancel').onclick = () => controller.abort();
  byId('job').hidden = false;
  try {
    return await work({ signal: controller.signal, onProgress: (done) => bar.setAttribute('value', String(done)) });
  } finally {
    byId('job').hidden = true;
  }
}

export function sleep(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

export function nextFrame(): Promise<number> {
  return new Promise((resolve) => requestAnimationFrame(resolve));
}

/** Stands the camera on the ground, and walks or flies it while keys are held. */
import { nearestCell } from '../../api/maps.ts';
import type { Camera } from '../../api/view.ts';
import { type CellPoint, meanCellSizeM } from '../../core/grid.ts';
import { clamp, radians } from '../../core/math.ts';
import { CoalescedTask } from '../coalesced-task.ts';
import { whenChanged } from '../observable.ts';
import { nextFrame, tell } from '../page.ts';
import type { Workspace } from '../workspace.ts';
import type { Tool } from './tool.ts';

const EYE_M = 1.7;
/** On wide cells the eye stands higher, since a float could not place it more finely. */
const LEAST_EYE_CELLS = 0.02;
/** In eye heights a second, so that a flight is the faster the higher it is. Shift multiplies it. */
const [PACE, HURRY] = [4, 6];
/** Ground that rises no more steeply than this leaves a view. */
const OPEN_RISE = 0.08;
const TURN_A_SECOND = radians(75);
/** A tap moves as far as a press of the first length, and a slow frame no further than one of the second. */
const [TAP_SECONDS, LONGEST_SECONDS] = [0.1, 0.4];

/** To the right, ahead, up, and a turn to the right. */
type Move = readonly [right: number, ahead: number, up: number, turn: number];
const KEYS: Readonly<Record<string, Move>> = {
  KeyW: [0, 1, 0, 0],
  ArrowUp: [0, 1, 0, 0],
  KeyS: [0, -1, 0, 0],
  ArrowDown: [0, -1, 0, 0],
  KeyA: [-1, 0, 0, 0],
  KeyD: [1, 0, 0, 0],
  KeyR: [0, 0, 1, 0],
  KeyF: [0, 0, -1, 0],
  KeyQ: [0, 0, 0, -1],
  ArrowLeft: [0, 0, 0, -1],
  KeyE: [0, 0, 0, 1],
  ArrowRight: [0, 0, 0, 1],
};

export class Walker implements Tool {
  readonly label = 'Walk';
  readonly help = 'Click a place to stand there, at eye height';
  private readonly held = new Set<string>();
  private hurrying = false;
  /** What is still to be moved, in seconds at its pace. */
  private owed = [0, 0, 0, 0];
  private before?: Camera['pose'];
  private readonly moving = new CoalescedTask(() => this.follow());

  /** `look` is the tool that takes over once it stands. */
  constructor(
    private readonly workspace: Workspace,
    private readonly look: Tool,
  ) {
    addEventListener('keyup', ({ code, shiftKey }) => {
      this.held.delete(code);
      this.hurrying = shiftKey;
    });
    addEventListener('blur', () => this.held.clear());
    whenChanged(
      () => [workspace.revision, workspace.settings.exaggeration, workspace.drainageUpdater.shown],
      () => this.standing && this.moving.request(),
    );
  }

  get standing(): boolean {
    return this.workspace.camera.clearance !== undefined;
  }

  activate(): void {
    if (this.workspace.camera.topDown) this.workspace.setProjection('3D');
  }

  async click(cell: CellPoint): Promise<void> {
    const { workspace } = this;
    const { camera } = workspace;
    const place = [cell[0] * camera.cellScale[0], cell[1] * camera.cellScale[1]];
    const groundZ = await this.groundAt(place);
    if (groundZ === undefined) return;
    if (!this.standing) this.before = camera.pose;
    camera.stand([...place, groundZ + this.eyeZ], this.eyeZ);
    camera.turn(this.turnToOpenView(cell));
    workspace.chooseTool(this.look);
    tell('Drag to look around. W A S D walk, R and F fly up and down, Shift hurries, and Esc goes back.');
  }

  leave(): void {
    if (this.standing && this.before) this.workspace.camera.pose = this.before;
  }

  /** Whether the key is one of its own. */
  press({ code, shiftKey, ctrlKey, metaKey, altKey }: KeyboardEvent): boolean {
    this.hurrying = shiftKey;
    if (!this.standing || ctrlKey || metaKey || altKey) return false;
    if (code === 'Escape') this.leave();
    if (code in KEYS && !this.held.has(code)) {
      this.held.add(code);
      this.nudge(KEYS[code], TAP_SECONDS);
    }
    return code in KEYS;
  }

  nudge(move: Move, seconds: number): void {
    this.owed = this.owed.map((own, axis) => own + move[axis] * seconds * (this.hurrying && axis < 2 ? HURRY : 1));
    this.moving.request();
  }

  /** The least turn that does not face a hillside. */
  private turnToOpenView([x, y]: CellPoint): number {
    const { camera, viewState } = this.workspace;
    if (!viewState) return 0;
    const { terrain, opened } = viewState;
    const zAt = (heading: number, cells: number): number => {
      const [column, row] = nearestCell(terrain.grid, [x - cells * Math.sin(heading), y - cells * Math.cos(heading)]);
      return this.workspace.zOf(opened[row * terrain.grid.width + column]);
    };
    const turns = [0, 1, -1, 2, -2, 3, -3, 4].map((eighths) => (eighths * Math.PI) / 4);
    const rises = turns.map((turn) =>
      Math.max(OPEN_RISE, ...[2, 5, 12].map((cells) => (zAt(camera.heading - turn, cells) - zAt(0, 0)) / cells || 0)),
    );
    return turns[rises.indexOf(Math.min(...rises))];
  }

  private get eyeZ(): number {
    const grid = this.workspace.viewState?.terrain.grid;
    return grid ? Math.max(EYE_M / meanCellSizeM(grid), LEAST_EYE_CELLS) : 1;
  }

  /** Of whatever is drawn on top there: ground, ice or water. */
  private async groundAt([x, y]: readonly number[]): Promise<number | undefined> {
    const { viewState, display } = this.workspace;
    if (!viewState) return undefined;
    const { width, height } = viewState.terrain.grid;
    const above =
      this.workspace.zOf(Math.max(viewState.heights.max, viewState.terrain.parameters.seaLevelM)) +
      0.4 * Math.max(width, height);
    const hit = await display.view.follow?.(viewState, {
      origin: Float32Array.of(x, y, above),
      direction: Float32Array.of(0, 0, -1),
    });
    return hit && above - hit.distance;
  }

  /** The ground is found first, so that no frame is drawn from under it. */
  private async move(): Promise<void> {
    const { camera, viewState } = this.workspace;
    const [{ clearance, eye, heading, cellScale }, [right, ahead, up, turn]] = [camera, this.owed];
    this.owed = [0, 0, 0, 0];
    if (clearance === undefined || !viewState) return;
    const { width, height } = viewState.terrain.grid;
    const reach = PACE * Math.sqrt(clearance * Math.max(this.eyeZ, 0.1 * clearance));
    const place = [
      clamp(
        eye[0] + reach * (right * Math.cos(heading) - ahead * Math.sin(heading)),
        0.01,
        (width - 1.01) * cellScale[0],
      ),
      clamp(
        eye[1] + reach * (right * Math.sin(heading) + ahead * Math.cos(heading)),
        (height - 1.01) * cellScale[1],
        -0.01,
      ),
    ];
    const groundZ = await this.groundAt(place);
    if (groundZ === undefined || !this.standing) return;
    // In flight it keeps its level, and on foot its height above the ground.
    const kept = clearance > 1.01 * this.eyeZ ? eye[2] - groundZ : clearance;
    const next = clamp(kept * 4 ** up, this.eyeZ, 0.5 * Math.max(width, height));
    camera.stand([...place, groundZ + next], next);
    if (turn) camera.turn(turn * TURN_A_SECOND);
  }

  private async follow(): Promise<void> {
    for (let beforeMs = performance.now(); ; ) {
      await this.move();
      if (this.held.size === 0 || !this.standing) return;
      this.workspace.display.noteInput();
      await nextFrame();
      const seconds = Math.min((performance.now() - beforeMs) / 1000, LONGEST_SECONDS);
      beforeMs = performance.now();
      for (const code of this.held) this.nudge(KEYS[code], seconds);
    }
  }
}

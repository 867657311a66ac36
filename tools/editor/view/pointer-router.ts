import { effect, signal, untracked } from '@preact/signals-core';
import { type Box, VoxleafError } from 'voxleaf';
import { notify, showError } from '../../ui/notices.js';
import { boxOfSelection } from '../model/items.js';
import { overlapIn } from '../model/leaf-edits.js';
import { type VoxelHit, pickVoxel } from '../model/pick.js';
import { observe, watch } from '../signals.js';
import type { Plan, Planner, Pointer } from '../tools/tool.js';
import type { Toolbox } from '../tools/toolbox.js';
import type { Workspace } from '../workspace.js';

/** A press that moves fewer pixels than this is a click. */
const CLICK_SLOP = 4;

/** Gives the left button to a handle or to the active tool. Whatever they do not take goes to the camera. */
export class PointerRouter {
  enabled = true;
  isDragging = false;
  /** The voxel under the pointer. */
  pointed: VoxelHit | undefined;
  /** What a click or the current drag would do. `showsSize` is set for a box that would change. */
  preview: { box?: Box; showsSize: boolean; refusal?: string } | undefined;
  private press: { event: PointerEvent; drag?: Planner; click?: Planner; moved: boolean } | undefined;
  private readonly hovered = signal<PointerEvent>();

  constructor(
    private readonly workspace: Workspace,
    private readonly toolbox: Toolbox,
    private readonly viewport: HTMLElement,
    private readonly canvas: HTMLElement,
    signal: AbortSignal,
  ) {
    const options = { signal, capture: true };
    viewport.addEventListener('pointerdown', (event) => this.down(event), options);
    viewport.addEventListener('mousedown', ({ detail }) => detail > 1 && this.ignoreDoubleClick(), options);
    viewport.addEventListener('pointermove', (event) => this.move(event), options);
    viewport.addEventListener('pointerup', (event) => this.up(event), options);
    viewport.addEventListener('pointercancel', () => this.cancel(), options);
    viewport.addEventListener('pointerleave', () => (this.hovered.value = undefined), { signal });
    viewport.addEventListener('contextmenu', (event) => this.isOnCanvas(event) && event.preventDefault(), { signal });
    observe(this, 'enabled', 'isDragging', 'pointed', 'preview');
    watch(
      () => [toolbox.tool],
      () => this.cancel(),
    );
    effect(() => this.hover());
  }

  /** Handles a press of the left button. It is a drag if `begin` gives a planner and the pointer then moves. */
  grab(event: PointerEvent, begin: (pointer: Pointer) => Planner | undefined, click?: Planner): void {
    if (event.button !== 0) return;
    this.press = { event, drag: begin(this.pointerOf(event)), click, moved: false };
    if (!this.press.drag) return;
    event.stopPropagation();
    this.viewport.setPointerCapture(event.pointerId);
  }

  /** Gives up the current drag, and returns whether there was one. */
  cancel(): boolean {
    const { isDragging } = this;
    this.press = undefined;
    this.isDragging = false;
    return isDragging;
  }

  /** Carries out a plan. A refusal loses nothing, so its message fades by itself. */
  async apply({ state, label = '', refusal, run }: Plan = {}): Promise<void> {
    try {
      if (refusal) throw new VoxleafError('input', refusal);
      if (state) this.workspace.document.commit(label, state);
      await run?.();
    } catch (error) {
      if (error instanceof VoxleafError) notify(error.message, 'hint');
      else showError(error);
    }
  }

  private pointerOf(event: PointerEvent): Pointer {
    const { cameras, level, cut } = this.workspace;
    const ray = cameras.rayAt(event);
    return { ray, hit: pickVoxel(level, cut, ray), shift: event.shiftKey };
  }

  private isOnCanvas({ target }: Event): boolean {
    return this.enabled && target instanceof Node && this.canvas.contains(target);
  }

  private down(event: PointerEvent): void {
    const { tool } = this.toolbox;
    if (this.isOnCanvas(event)) this.grab(event, (pointer) => tool.press?.(pointer), tool.plan);
  }

  /** Only mouse events count clicks, and `mousedown` comes just after `pointerdown`. */
  private ignoreDoubleClick(): void {
    if (this.press && !this.toolbox.tool.repeats) this.press.click = undefined;
  }

  private move(event: PointerEvent): void {
    const { press } = this;
    if (press) press.moved ||= Math.hypot(event.x - press.event.x, event.y - press.event.y) > CLICK_SLOP;
    this.isDragging = !!press?.drag && press.moved;
    this.hovered.value = press?.drag || (this.isOnCanvas(event) && event.buttons === 0) ? event : undefined;
  }

  private up(event: PointerEvent): void {
    const planner = this.press?.moved ? this.press.drag : this.press?.click;
    const plan = planner?.(this.pointerOf(event));
    this.cancel();
    void this.apply(plan);
  }

  private hover(): void {
    const { workspace } = this;
    const pointer = this.enabled && this.hovered.value ? this.pointerOf(this.hovered.value) : undefined;
    const plan = pointer && (this.isDragging ? this.press?.drag : this.toolbox.tool.plan)?.(pointer);
    const state = plan?.state;
    const preview = plan && {
      box: plan.box ?? (state && workspace.boxOf(state)),
      showsSize: !!state && state.file !== workspace.document.file && !!(plan.box ?? boxOfSelection(state)),
      refusal: plan.refusal ?? (state && overlapIn(state)),
    };
    this.pointed = pointer?.hit;
    // An equal preview would redraw the scene for nothing.
    if (JSON.stringify(preview) !== JSON.stringify(untracked(() => this.preview))) this.preview = preview;
  }
}

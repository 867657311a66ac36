import { effect, signal, untracked } from '@preact/signals-core';
import { attempt, showRefusal } from '../attempt.js';
import { pickVoxel } from '../model/pick.js';
import { observe, watch } from '../observe.js';
import type { Drag, Pointer } from '../tools/tool.js';
import type { Toolbox } from '../tools/toolbox.js';
import type { Workspace } from '../workspace.js';
import type { Overlay } from './overlay.js';

/** A press that moves fewer pixels than this is a click. */
const CLICK_SLOP = 4;

/** Gives the left button to a handle or to the active tool. Whatever they do not take goes to the camera. */
export class PointerRouter {
  enabled = true;
  private press: { event: PointerEvent; drag?: Drag; moved: boolean; isOnHandle: boolean } | undefined;
  private readonly hovered = signal<PointerEvent>();

  constructor(
    private readonly workspace: Workspace,
    private readonly toolbox: Toolbox,
    private readonly viewport: HTMLElement,
    private readonly canvas: HTMLElement,
    private readonly overlay: Overlay,
    signal: AbortSignal,
  ) {
    const options = { signal, capture: true };
    viewport.addEventListener('pointerdown', (event) => this.down(event), options);
    viewport.addEventListener('pointermove', (event) => this.move(event), options);
    viewport.addEventListener('pointerup', (event) => this.up(event), options);
    viewport.addEventListener('pointercancel', () => this.cancel(), options);
    viewport.addEventListener('pointerleave', () => (this.hovered.value = undefined), { signal });
    viewport.addEventListener('contextmenu', (event) => this.isOnPicture(event) && event.preventDefault(), { signal });
    observe(this, 'enabled');
    watch(
      () => toolbox.tool,
      () => this.cancel(),
    );
    effect(() => this.hover());
  }

  /** Gives up the current drag, and returns whether there was one. */
  cancel(): boolean {
    const { isDragging } = this.toolbox;
    this.press = undefined;
    this.toolbox.isDragging = false;
    return isDragging;
  }

  private pointerOf(event: PointerEvent): Pointer {
    const { cameras, level, cut } = this.workspace;
    const ray = cameras.rayAt(event);
    return { ray, hit: pickVoxel(level, cut, ray), shift: event.shiftKey };
  }

  private isOnPicture({ target }: Event): boolean {
    return this.enabled && target instanceof Node && this.canvas.contains(target);
  }

  private down(event: PointerEvent): void {
    const handle = this.overlay.handles.find(({ element }) => element === event.target);
    if (event.button !== 0 || !(handle ?? this.isOnPicture(event))) return;
    const pointer = this.pointerOf(event);
    const drag = handle ? handle.grab(pointer) : this.toolbox.tool.press?.(pointer);
    this.press = { event, drag, moved: false, isOnHandle: !!handle };
    if (!drag) return;
    event.stopPropagation();
    this.viewport.setPointerCapture(event.pointerId);
  }

  private move(event: PointerEvent): void {
    const { press } = this;
    if (press) press.moved ||= Math.hypot(event.x - press.event.x, event.y - press.event.y) > CLICK_SLOP;
    this.toolbox.isDragging = !!press?.drag && press.moved;
    this.hovered.value = press?.drag || (this.isOnPicture(event) && event.buttons === 0) ? event : undefined;
  }

  private up(event: PointerEvent): void {
    const { press } = this;
    if (!press) return;
    this.cancel();
    const pointer = this.pointerOf(event);
    if (press.moved) attempt(() => press.drag?.end(pointer), showRefusal);
    else if (!press.isOnHandle) attempt(() => this.toolbox.tool.click(pointer), showRefusal);
  }

  private hover(): void {
    const { toolbox } = this;
    const pointer = this.enabled && this.hovered.value ? this.pointerOf(this.hovered.value) : undefined;
    const preview = pointer && (toolbox.isDragging ? this.press?.drag?.move(pointer) : toolbox.tool.hover?.(pointer));
    toolbox.pointed = pointer?.hit;
    // An equal preview would redraw the picture for nothing.
    if (JSON.stringify(preview) !== JSON.stringify(untracked(() => toolbox.preview))) toolbox.preview = preview;
  }
}

import { attempt, showRefusal } from '../attempt.js';
import type { Editor } from '../editor.js';
import { pickVoxel } from '../model/pick.js';
import type { Drag, Pointer } from '../tools/tool.js';
import type { Overlay } from './overlay.js';

/** A press that moves fewer pixels than this is a click. */
const CLICK_SLOP = 4;

/** Gives the left button to a handle or the tool, and whatever they do not take to the camera. */
export class PointerRouter {
  private press: { event: PointerEvent; drag?: Drag; moved: boolean; isOnHandle: boolean } | undefined;
  private hovered: PointerEvent | undefined;

  constructor(
    private readonly editor: Editor,
    private readonly viewport: HTMLElement,
    private readonly overlay: Overlay,
    signal: AbortSignal,
  ) {
    const options = { signal, capture: true };
    viewport.addEventListener('pointerdown', (event) => this.down(event), options);
    viewport.addEventListener('pointermove', (event) => this.move(event), options);
    viewport.addEventListener('pointerup', (event) => this.up(event), options);
    viewport.addEventListener('pointercancel', () => this.cancel(), options);
    viewport.addEventListener('pointerleave', () => (this.hovered = undefined), { signal });
    viewport.addEventListener('contextmenu', (event) => this.isOnPicture(event) && event.preventDefault(), { signal });
    const { document, insight } = editor;
    editor.watches.add(
      () => [this.hovered, this.isDragging, editor.tool, document.state, insight.sight, editor.cut],
      () => this.hover(),
    );
  }

  get isDragging(): boolean {
    return !!this.press?.drag && this.press.moved;
  }

  /** Whether there was a drag to give up. */
  cancel(): boolean {
    const was = this.isDragging;
    this.press = undefined;
    return was;
  }

  private pointerOf(event: PointerEvent): Pointer {
    const { cameras, document, cut } = this.editor;
    const ray = cameras.rayAt(event);
    return { ray, hit: pickVoxel(document.model, document.bounds, cut, ray), shift: event.shiftKey };
  }

  private isOnPicture({ target }: Event): boolean {
    return !this.editor.walk && target instanceof Node && this.editor.stage.element.contains(target);
  }

  private down(event: PointerEvent): void {
    const handle = this.overlay.handles.find(({ element }) => element === event.target);
    if (event.button !== 0 || !(handle ?? this.isOnPicture(event))) return;
    const pointer = this.pointerOf(event);
    const drag = handle ? handle.grab(pointer) : this.editor.tool.press?.(pointer);
    this.press = { event, drag, moved: false, isOnHandle: !!handle };
    if (!drag) return;
    event.stopPropagation();
    this.viewport.setPointerCapture(event.pointerId);
  }

  private move(event: PointerEvent): void {
    const { press } = this;
    if (press) press.moved ||= Math.hypot(event.x - press.event.x, event.y - press.event.y) > CLICK_SLOP;
    this.hovered = press?.drag || (this.isOnPicture(event) && event.buttons === 0) ? event : undefined;
  }

  private up(event: PointerEvent): void {
    const { press, editor } = this;
    this.press = undefined;
    if (!press) return;
    const pointer = this.pointerOf(event);
    if (press.moved) attempt(() => press.drag?.end(pointer), showRefusal);
    else if (!press.isOnHandle) attempt(() => editor.tool.click(pointer), showRefusal);
  }

  private hover(): void {
    const { editor, hovered, press } = this;
    const pointer = hovered && this.pointerOf(hovered);
    editor.pointed = pointer?.hit;
    editor.preview = pointer && (this.isDragging ? press?.drag?.move(pointer) : editor.tool.hover?.(pointer));
  }
}

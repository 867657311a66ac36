import { Vector2 } from 'three';
import { AXES, type Vec3, boxSize, vec3 } from 'voxleaf';
import { el } from '../../ui/dom.js';
import type { Editor } from '../editor.js';
import { boxOfSelection, centreOf } from '../model/items.js';
import { dragAcross, dragSide, dragUpright } from '../tools/drags.js';
import type { Drag, Pointer } from '../tools/tool.js';

const SIDES = ['west', 'east', 'bottom', 'top', 'north', 'south'];
/** In pixels. */
const HANDLE_GAP = 26;
/** A leaf shows its name once it is wide enough on the screen to hold it. */
const LETTER_WIDTH = 5.5;
const LONGEST_NAME = 20;

interface Handle {
  element: HTMLElement;
  place(): Vec3 | undefined;
  grab(pointer: Pointer): Drag | undefined;
}

/** What lies over the picture and follows points in it: the handles of the selection, and names. */
export class Overlay {
  readonly element = el('div', 'overlay');
  readonly handles: Handle[];
  private readonly labels = el('div');

  constructor(private readonly editor: Editor) {
    const box = (): ReturnType<typeof boxOfSelection> =>
      editor.tool.showsHandles
        ? ((editor.isDragging ? editor.preview?.box : undefined) ?? editor.selectedBox)
        : undefined;
    const hasSides = (): boolean => boxOfSelection(editor.document.state) !== undefined;
    const onSide = (side: number): Vec3 | undefined => {
      const shown = box();
      // From straight above, the top and the bottom would lie on the middle.
      if (!shown || (side >> 1 === 1 && editor.cameras.kind === 'plan')) return undefined;
      return vec3((axis) => (axis === side >> 1 ? (side & 1 ? shown.max : shown.min) : centreOf(shown))[axis]);
    };
    this.handles = [
      ...SIDES.map((name, side) => ({
        element: dot(`Drag the ${name} side`, `axis-${'xyz'[side >> 1]}`),
        place: () => (hasSides() ? onSide(side) : undefined),
        grab: (pointer: Pointer) => dragSide(editor, side, pointer),
      })),
      {
        element: dot('Drag up or down', 'axis-y'),
        place: () => (hasSides() ? undefined : onSide(3)),
        grab: (pointer) => dragUpright(editor, pointer),
      },
      {
        element: dot('Drag to move', 'mover'),
        place: () => box() && centreOf(box()!),
        grab: (pointer) => dragAcross(editor, pointer),
      },
    ];
    this.element.append(this.labels, ...this.handles.map(({ element }) => element));
  }

  update(): void {
    const { preview, insight, storeyLeaves } = this.editor;
    this.placeHandles();
    const labels: HTMLElement[] = [];
    const label = (text: string, className: string, point: Vec3): void => {
      const place = this.editor.cameras.project(point);
      if (!place) return;
      const element = el('span', `label ${className}`, text);
      Object.assign(element.style, { left: `${100 * place[0]}%`, top: `${100 * place[1]}%` });
      labels.push(element);
    };
    for (const leaf of storeyLeaves) {
      const [width, , depth] = boxSize(leaf);
      const pixels = Math.min(width, 2 * depth) * this.editor.cameras.pixelsPerVoxel(centreOf(leaf));
      if (pixels > LETTER_WIDTH * Math.min(leaf.name.length, LONGEST_NAME)) label(leaf.name, 'name', centreOf(leaf));
    }
    if (insight.verdict?.line) for (const end of insight.verdict.line) label('', 'end', end);
    if (preview?.isMeasured)
      label(AXES.map((axis) => boxSize(preview.box)[axis]).join(' × '), 'size', centreOf(preview.box));
    this.labels.replaceChildren(...labels);
  }

  /** Those of a box that is small on the screen are pushed away from its middle, so that each can be taken. */
  private placeHandles(): void {
    const { cameras } = this.editor;
    const { clientWidth, clientHeight } = this.element;
    const pixelOf = (handle: Handle): Vector2 | undefined => {
      const point = handle.place();
      const place = point && cameras.project(point);
      return place && new Vector2(place[0] * clientWidth, place[1] * clientHeight);
    };
    const middle = pixelOf(this.handles.at(-1)!);
    for (const handle of this.handles) {
      const pixel = pixelOf(handle);
      if (pixel && middle) pixel.sub(middle).clampLength(HANDLE_GAP, Infinity).add(middle);
      handle.element.hidden = !pixel;
      if (pixel) Object.assign(handle.element.style, { left: `${pixel.x}px`, top: `${pixel.y}px` });
    }
  }
}

const dot = (title: string, className: string): HTMLElement =>
  Object.assign(el('div', `handle ${className}`), { title });

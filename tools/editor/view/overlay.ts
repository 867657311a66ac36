import { Vector2 } from 'three';
import { AXES, type Vec3, boxSize, vec3 } from 'voxleaf';
import { el } from '../../ui/dom.js';
import { boxOfSelection, centreOf } from '../model/items.js';
import { dragAcross, dragSide, dragUpright } from '../tools/drags.js';
import type { Drag, Pointer } from '../tools/tool.js';
import type { Toolbox } from '../tools/toolbox.js';
import type { Workspace } from '../workspace.js';

const SIDES = ['west', 'east', 'bottom', 'top', 'north', 'south'];
/** Handles are at least this many pixels from the middle of their box. */
const HANDLE_GAP = 26;
/** A leaf shows its name once it is wide enough on the screen to hold it. */
const LETTER_WIDTH = 5.5;
const LONGEST_NAME = 20;

interface Handle {
  element: HTMLElement;
  place(): Vec3 | undefined;
  grab(pointer: Pointer): Drag | undefined;
}

/** The HTML that follows points in the picture: the selection's handles, and labels. */
export class Overlay {
  readonly element = el('div', 'overlay');
  readonly handles: Handle[];
  private readonly labels = el('div');

  constructor(
    private readonly workspace: Workspace,
    private readonly toolbox: Toolbox,
  ) {
    const box = (): ReturnType<typeof boxOfSelection> =>
      toolbox.tool.showsHandles
        ? ((toolbox.isDragging ? toolbox.preview?.box : undefined) ?? workspace.selectedBox)
        : undefined;
    const hasSides = (): boolean => boxOfSelection(workspace.document.state) !== undefined;
    const onSide = (side: number): Vec3 | undefined => {
      const shown = box();
      // From straight above, the top and the bottom would lie on the middle.
      if (!shown || (side >> 1 === 1 && workspace.cameras.kind === 'plan')) return undefined;
      return vec3((axis) => (axis === side >> 1 ? (side & 1 ? shown.max : shown.min) : centreOf(shown))[axis]);
    };
    this.handles = [
      ...SIDES.map((name, side) => ({
        element: dot(`Drag the ${name} side`, `axis-${'xyz'[side >> 1]}`),
        place: () => (hasSides() ? onSide(side) : undefined),
        grab: (pointer: Pointer) => dragSide(workspace, side, pointer),
      })),
      {
        element: dot('Drag up or down', 'axis-y'),
        place: () => (hasSides() ? undefined : onSide(3)),
        grab: (pointer) => dragUpright(workspace, pointer),
      },
      {
        element: dot('Drag to move', 'mover'),
        place: () => box() && centreOf(box()!),
        grab: (pointer) => dragAcross(workspace, pointer),
      },
    ];
    this.element.append(this.labels, ...this.handles.map(({ element }) => element));
  }

  update(): void {
    const { cameras, insight, storeyLeaves } = this.workspace;
    const { preview } = this.toolbox;
    this.placeHandles();
    const labels: HTMLElement[] = [];
    const label = (text: string, className: string, point: Vec3): void => {
      const place = cameras.project(point);
      if (!place) return;
      const element = el('span', `label ${className}`, text);
      Object.assign(element.style, { left: `${100 * place[0]}%`, top: `${100 * place[1]}%` });
      labels.push(element);
    };
    for (const leaf of storeyLeaves) {
      const [width, , depth] = boxSize(leaf);
      const pixels = Math.min(width, 2 * depth) * cameras.pixelsPerVoxel(centreOf(leaf));
      if (pixels > LETTER_WIDTH * Math.min(leaf.name.length, LONGEST_NAME)) label(leaf.name, 'name', centreOf(leaf));
    }
    if (insight.verdict?.line) for (const end of insight.verdict.line) label('', 'end', end);
    if (preview?.isMeasured)
      label(AXES.map((axis) => boxSize(preview.box)[axis]).join(' × '), 'size', centreOf(preview.box));
    this.labels.replaceChildren(...labels);
  }

  /** If a box is small on screen, its handles are pushed away from its middle so that each can be grabbed. */
  private placeHandles(): void {
    const { cameras } = this.workspace;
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

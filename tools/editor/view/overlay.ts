import { Vector2 } from 'three';
import { type Box, type Vec3, boxSize, vec3 } from 'voxleaf';
import { el } from '../../ui/dom.js';
import { SIDES, boxOfSelection, centreOf } from '../model/items.js';
import { dragAcross, dragSide, dragUpright } from '../tools/drags.js';
import type { Planner, Pointer } from '../tools/tool.js';
import type { Toolbox } from '../tools/toolbox.js';
import type { Workspace } from '../workspace.js';
import type { PointerRouter } from './pointer-router.js';

/** Handles are at least this many pixels from the middle of their box. */
const HANDLE_GAP = 26;
/** A leaf shows its name once it is wide enough on the screen to hold it. */
const LETTER_WIDTH = 5.5;
const LONGEST_NAME = 20;

const middleOfSide = (box: Box, side: number): Vec3 =>
  vec3((axis) => (axis === side >> 1 ? (side & 1 ? box.max : box.min) : centreOf(box))[axis]);

/** The HTML that follows points in the scene: the selection's handles, and labels. */
export class Overlay {
  private readonly labels = el('div');
  readonly element = el('div', 'overlay', this.labels);
  /** One handle for each side of a leaf or a door, one that lifts any other object, and one that moves. */
  private readonly handles: HTMLElement[];

  constructor(
    private readonly workspace: Workspace,
    private readonly toolbox: Toolbox,
    private readonly router: PointerRouter,
  ) {
    const handle = (title: string, className: string, drag: (pointer: Pointer) => Planner | undefined): HTMLElement => {
      const element = Object.assign(el('div', `handle ${className}`), { title });
      element.addEventListener('pointerdown', (event) => router.grab(event, drag));
      return this.element.appendChild(element);
    };
    this.handles = [
      ...SIDES.map((name, side) =>
        handle(`Drag the ${name} side`, `axis-${'xyz'[side >> 1]}`, (pointer) => dragSide(workspace, side, pointer)),
      ),
      handle('Drag up or down', 'axis-y', (pointer) => dragUpright(workspace, pointer)),
      handle('Drag to move', 'mover', (pointer) => dragAcross(workspace, pointer)),
    ];
  }

  update(): void {
    const { cameras, analysis, storeyLeaves } = this.workspace;
    const { preview } = this.router;
    this.placeHandles();
    const labels: HTMLElement[] = [];
    const label = (text: string, className: string, point: Vec3): void => {
      const pixel = cameras.project(point);
      if (pixel) labels.push(place(el('span', `label ${className}`, text), pixel));
    };
    for (const leaf of storeyLeaves) {
      const [width, , depth] = boxSize(leaf);
      const pixels = Math.min(width, 2 * depth) * cameras.pixelsPerVoxel(centreOf(leaf));
      if (pixels > LETTER_WIDTH * Math.min(leaf.name.length, LONGEST_NAME)) label(leaf.name, 'name', centreOf(leaf));
    }
    this.workspace.shownOpenings.forEach((face, at) => label(`${at + 1}`, 'opening', centreOf(face)));
    for (const end of analysis.explanation?.line ?? []) label('', 'end', end);
    if (preview?.box && preview.showsSize) label(boxSize(preview.box).join(' × '), 'size', centreOf(preview.box));
    this.labels.replaceChildren(...labels);
  }

  /** If a box is small on screen, its handles are pushed away from its middle so that each can be grabbed. */
  private placeHandles(): void {
    const { cameras, document, selectedBox } = this.workspace;
    const dragged = this.router.isDragging ? this.router.preview?.box : undefined;
    const box = this.toolbox.tool.showsHandles ? (dragged ?? selectedBox) : undefined;
    const hasSides = boxOfSelection(document.state) !== undefined;
    const middle = box && cameras.project(centreOf(box));
    const onSide = (side: number, isShown: boolean): Vector2 | undefined => {
      // From straight above, the top and the bottom would lie on the middle.
      if (!box || !isShown || (side >> 1 === 1 && cameras.kind === 'plan')) return undefined;
      const pixel = cameras.project(middleOfSide(box, side));
      return middle ? pixel?.sub(middle).clampLength(HANDLE_GAP, Infinity).add(middle) : pixel;
    };
    const pixels = [...SIDES.map((_, side) => onSide(side, hasSides)), onSide(SIDES.indexOf('top'), !hasSides), middle];
    pixels.forEach((pixel, at) => place(this.handles[at], pixel));
  }
}

function place(element: HTMLElement, pixel: Vector2 | undefined): HTMLElement {
  element.hidden = !pixel;
  if (pixel) Object.assign(element.style, { left: `${pixel.x}px`, top: `${pixel.y}px` });
  return element;
}

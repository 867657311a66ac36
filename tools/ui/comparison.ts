import { context2d, el, formatCount } from './dom.js';

export const COMPARISONS = ['off', 'split', 'difference'] as const;

export type ComparisonKind = (typeof COMPARISONS)[number];

/** What it cost to draw one picture. */
export interface Cost {
  triangles: number;
  /** The number of leaves and prop models that have not loaded yet. */
  missing: number;
}

/** Pixels that differ get this colour: opaque magenta, as a little-endian word. */
const MARK = 0xffff00ff;

/** Dims the pixels of `picture` that equal those of `reference`, marks the others, and counts them. */
export function markDifferences(picture: Uint32Array, reference: Uint32Array): number {
  let count = 0;
  for (let at = 0; at < picture.length; at++) {
    const differs = picture[at] !== reference[at];
    picture[at] = differs ? MARK : ((picture[at] >>> 2) & 0x3f3f3f) | 0xff000000;
    count += Number(differs);
  }
  return count;
}

/** Shows the culled picture against the reference. It copies canvases, which works with any renderer. */
export class Comparison {
  readonly canvas = el('canvas', 'comparison');
  readonly labels = el('div', 'labels');
  private readonly context = context2d(this.canvas, { willReadFrequently: true });

  set hidden(hidden: boolean) {
    this.canvas.hidden = this.labels.hidden = hidden;
  }

  /** Call it in the task that rendered the reference. After that, the canvas may be blank. */
  keepReference(canvas: HTMLCanvasElement): void {
    const own = this.context.canvas;
    if (own.width !== canvas.width || own.height !== canvas.height)
      [own.width, own.height] = [canvas.width, canvas.height];
    this.context.drawImage(canvas, 0, 0);
  }

  /** Uncovers the left half of the culled picture, which lies below. */
  showSplit(culled: Cost, reference: Cost): void {
    const { context } = this;
    const { width, height } = context.canvas;
    context.clearRect(0, 0, width >> 1, height);
    context.fillStyle = '#fff';
    context.fillRect((width >> 1) - 1, 0, 2, height);
    const label = (name: string, { triangles, missing }: Cost): HTMLElement =>
      el('p', 'panel', name, el('strong', '', `${formatCount(triangles)} triangles`), loadingNote(missing));
    this.labels.replaceChildren(label('Occlusion culling', culled), label('Frustum culling', reference));
  }

  showDifference(canvas: HTMLCanvasElement, culled: Cost, reference: Cost): void {
    const { context } = this;
    const read = (): ImageData => context.getImageData(0, 0, canvas.width, canvas.height);
    const before = read();
    context.drawImage(canvas, 0, 0);
    const after = read();
    const count = markDifferences(new Uint32Array(after.data.buffer), new Uint32Array(before.data.buffer));
    context.putImageData(after, 0, 0);
    const verdict = el('strong', '', count === 1 ? '1 pixel differs' : `${formatCount(count)} pixels differ`);
    const note = loadingNote(Math.max(culled.missing, reference.missing));
    this.labels.replaceChildren(el('p', 'panel', 'Occlusion against frustum culling', verdict, note));
  }
}

const loadingNote = (missing: number): string => (missing > 0 ? 'still loading' : '');

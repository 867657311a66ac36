import { type AuthoredLeaf, type Box, type Level, type Start, type Vec3, growBox } from 'voxleaf';
import { DocumentDigger } from './document-digger.js';
import type { LevelDocument } from './model/document.js';
import type { Insight } from './model/insight.js';
import { type Selection, boxOfSelection, centreOf, isLeaf } from './model/items.js';
import { standingPlace } from './model/pick.js';
import { observe, track } from './observe.js';
import type { Cameras, ViewKind } from './view/cameras.js';
import type { PropModels } from './view/prop-models.js';
import { type Things, thingsOf, thingsUnder } from './view/things.js';

/** Both are in body heights. */
const EYE_HEIGHT = 0.9;
const FRAME_MARGIN = 3;

/** What tools and panels work with: the level that is being edited, and the part of it that is in view. */
export class Workspace {
  readonly digger: DocumentDigger;
  readonly shows = { leaves: true, heat: false, props: true };
  /** The position of the cut slider. */
  cutHeight = Infinity;

  constructor(
    readonly document: LevelDocument,
    readonly insight: Insight,
    readonly models: PropModels,
    readonly cameras: Cameras,
    private readonly voxels: { readonly level: Level; readonly version: number },
  ) {
    observe(this, 'cutHeight', 'start', 'cut', 'things', 'shownThings', 'storeyLeaves', 'selectedBox');
    observe(this.shows, 'leaves', 'heat', 'props');
    this.digger = new DocumentDigger(document, this.start);
    observe(this.digger, 'size', 'material');
    this.cutAbove(this.start.position[1]);
  }

  /** The document's voxels as a level, for rays and other queries. */
  get level(): Level {
    // An effect that queries the level must run again when an edit has reached it.
    track(this.voxels.version);
    return this.voxels.level;
  }

  get start(): Start {
    return { ...this.voxels.level.content.start, ...this.document.file.start };
  }

  /** Voxels from this height up are hidden. It is Infinity when nothing is, as in the first-person view. */
  get cut(): number {
    return this.cameras.kind === 'inside' || this.cutHeight >= this.document.bounds.max[1] ? Infinity : this.cutHeight;
  }

  get things(): Things {
    return thingsOf(this.document.design, this.start, this.models);
  }

  get shownThings(): Things {
    return thingsUnder(this.shows.props ? this.things : { ...this.things, props: [] }, this.cut, this.start.height);
  }

  /** The authored leaves that the cut opens, each flattened to its outline at the cut. */
  get storeyLeaves(): AuthoredLeaf[] {
    const { cut, start } = this;
    return this.document.design.leaves
      .filter(({ min, max }) => this.shows.leaves && min[1] < cut && cut <= max[1] + start.height)
      .map(({ name, min, max }) => {
        const top = Math.min(cut, max[1]);
        return { name, min: [min[0], top, min[2]], max: [max[0], top, max[2]] };
      });
  }

  get selectedBox(): Box | undefined {
    return this.boxOf(this.document.selection);
  }

  boxOf(selection: Selection): Box | undefined {
    if (selection.kind === 'start') return this.things.start[0].box;
    if (selection.kind === 'props' || selection.kind === 'lights' || selection.kind === 'entities')
      return this.things[selection.kind][selection.index].box;
    return boxOfSelection({ file: this.document.file, selection });
  }

  setView(kind: ViewKind): void {
    const { cameras } = this;
    if (kind === 'inside' && cameras.kind !== kind) this.standAt(this.placeToStand(), cameras.yaw);
    if (kind !== 'inside' && cameras.kind === 'inside')
      this.cutAbove(cameras.focus[1] - EYE_HEIGHT * this.start.height);
    cameras.switchTo(kind);
  }

  standAt([x, y, z]: Vec3, yaw: number, pitch?: number): void {
    this.cameras.flight.place([x, y + EYE_HEIGHT * this.start.height, z], yaw, pitch);
  }

  /** Finds a place for the feet: under the first-person camera, or else on a floor near the selection or the focus. */
  placeToStand(): Vec3 {
    const { cameras, document, selectedBox, start } = this;
    const [x, y, z] = cameras.focus;
    if (cameras.kind === 'inside') return [x, y - EYE_HEIGHT * start.height, z];
    const obstacles = [...this.things.doors, ...this.things.props].map(({ box }) => box);
    const near: Vec3 = selectedBox ? centreOf(selectedBox) : [x, y, z];
    const cut = Math.min(this.cut, isLeaf(document.selection) ? selectedBox!.max[1] - 1 : Infinity);
    return standingPlace(this.level, cut, near, start.height, obstacles) ?? start.position;
  }

  /** Brings the selection into view, or the whole level if nothing is selected. */
  reveal(): void {
    const { cameras, selectedBox: box, start } = this;
    const { min, max } = this.document.bounds;
    if (box && (this.cutHeight <= box.min[1] || this.cutHeight > box.max[1] + start.height))
      this.cutAbove(box.min[1], isLeaf(this.document.selection) ? box.max[1] : Infinity);
    if (cameras.kind === 'inside') cameras.switchTo('orbit');
    cameras.frame(
      box ? growBox(box, FRAME_MARGIN * start.height) : { min, max: [max[0], Math.min(max[1], this.cut), max[2]] },
    );
  }

  /** Cuts at about head height over a floor, which is under the lintels of its doorways. */
  private cutAbove(floor: number, ceiling = Infinity): void {
    this.cutHeight = Math.min(ceiling, Math.round(floor) + Math.max(2, Math.round(this.start.height)));
  }
}

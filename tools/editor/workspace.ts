import {
  type AuthoredLeaf,
  type Box,
  type Level,
  type PlacedProp,
  type Start,
  type Vec3,
  growBox,
  unionBox,
} from 'voxleaf';
import { designOf } from 'voxleaf/bake';
import { DocumentDigger } from './document-digger.js';
import type { Analysis } from './model/analysis.js';
import type { Clip } from './model/clipboard.js';
import type { LevelDocument } from './model/document.js';
import { type Selection, type State, boxOfSelection, centreOf, fieldsOf, isLeaf, itemsOf } from './model/items.js';
import type { ModelLibrary } from './model/model-library.js';
import { standingPlace } from './model/pick.js';
import { observe } from './signals.js';
import type { Cameras, ViewKind } from './view/cameras.js';
import { type Pickable, markersOf } from './view/pickables.js';

/** Both are in body heights. */
const EYE_HEIGHT = 0.9;
const FRAME_MARGIN = 3;

/** Lights and entities still show this many body heights above the cut, because they belong to that storey. */
const SHOWN_ABOVE_CUT: Partial<Record<Selection['kind'], number>> = { lights: 1, entities: 0.5 };

/** What tools and panels work with: the level that is being edited, and the part of it that is in view. */
export class Workspace {
  readonly digger: DocumentDigger;
  readonly shows = { leaves: true, heat: false, props: true };
  /** The position of the cut slider. */
  cutHeight = Infinity;
  /** What was copied last, and the storey that was in view. */
  clipboard: (Clip & { storey?: number }) | undefined;

  constructor(
    readonly document: LevelDocument,
    readonly analysis: Analysis,
    readonly models: ModelLibrary,
    readonly cameras: Cameras,
    private readonly view: { readonly level: Level },
  ) {
    observe(
      this,
      'cutHeight',
      'clipboard',
      'storeys',
      'storey',
      'start',
      'cut',
      'shownMarkers',
      'shownProps',
      'storeyLeaves',
      'selectedBox',
    );
    observe(this.shows, 'leaves', 'heat', 'props');
    this.digger = new DocumentDigger(document, this.start);
    observe(this.digger, 'size', 'material');
    this.cutAbove(this.start.position[1]);
  }

  /** The document's voxels as a level, for rays and other queries. */
  get level(): Level {
    return this.view.level;
  }

  get start(): Start {
    return this.startOf(this.document.state);
  }

  /** Voxels from this height up are hidden. It is Infinity when nothing is, as in the first-person view. */
  get cut(): number {
    return this.cameras.kind === 'inside' || this.cutHeight >= this.document.bounds.max[1] ? Infinity : this.cutHeight;
  }

  /** The heights at which rooms can be built: those of the ground, and of the floors and roofs of rooms. */
  get storeys(): number[] {
    const { ground, rooms = [] } = this.document.file;
    const heights = [...(ground ? [ground.max[1]] : []), ...rooms.flatMap(({ min, max }) => [min[1], max[1] + 1])];
    return [...new Set(heights)].sort((a, b) => a - b);
  }

  /** The highest of `storeys` that is in view. */
  get storey(): number | undefined {
    const top = this.cameras.kind === 'inside' ? this.cameras.focus[1] : this.cutHeight;
    return this.storeys.findLast((floor) => floor <= top);
  }

  get shownMarkers(): Pickable[] {
    const { cut, start } = this;
    const { file, design } = this.document;
    const built = (['openings', 'stairs'] as const).flatMap((kind) =>
      itemsOf(file, kind).map((box, index) => ({ selection: { kind, index }, box })),
    );
    return [...markersOf(design, start), ...built].filter(
      ({ selection, box }) => box.min[1] < cut + (SHOWN_ABOVE_CUT[selection.kind] ?? 0) * start.height,
    );
  }

  get shownProps(): (Pickable & { prop: PlacedProp })[] {
    const { cut } = this;
    return (this.shows.props ? this.models.props : [])
      .map((prop, index) => ({ selection: { kind: 'props' as const, index }, box: prop.bounds, prop }))
      .filter(({ box }) => box.min[1] < cut);
  }

  /** The rooms and the shown authored leaves that the cut opens, each flattened to its outline at the cut. */
  get storeyLeaves(): AuthoredLeaf[] {
    const { cut, start, storey = -Infinity } = this;
    return this.document.design.leaves
      .slice(this.shows.leaves ? 0 : itemsOf(this.document.file, 'leaves').length)
      .filter(({ min, max }) => min[1] < cut && cut <= max[1] + start.height && max[1] >= storey)
      .map(({ name, min, max }) => {
        const top = Math.min(cut, max[1]);
        return { name, min: [min[0], top, min[2]], max: [max[0], top, max[2]] };
      });
  }

  /** Whether the selected leaf's PVS is tinted. A room keeps its own colours while leaves are switched off. */
  get showsPvs(): boolean {
    return !!this.analysis.leaves?.pvs && (this.shows.leaves || this.document.selection.kind !== 'rooms');
  }

  get shownOpenings(): Box[] {
    return this.showsPvs ? this.analysis.costliestOpenings.map(({ face }) => face) : [];
  }

  get selectedBox(): Box | undefined {
    return this.boxOf(this.document.state);
  }

  /** The box around what is selected in a state, which may be one that a tool is only planning. */
  boxOf(state: State): Box | undefined {
    const { file, selection } = state;
    if (selection.kind === 'several')
      return selection.items.map((item) => this.boxOf({ file, selection: item })!).reduce(unionBox);
    if (selection.kind === 'props') return this.models.place(file.props![selection.index]).bounds;
    if (selection.kind !== 'lights' && selection.kind !== 'entities' && selection.kind !== 'start')
      return boxOfSelection(state);
    return markersOf(designOf({ [selection.kind]: [fieldsOf(state)] }), this.startOf(state))[0].box;
  }

  setView(kind: ViewKind): void {
    const { cameras } = this;
    if (kind === 'inside' && cameras.kind !== kind) this.standAt(this.placeToStand(), cameras.yaw);
    if (kind !== 'inside' && cameras.kind === 'inside')
      this.cutAbove(cameras.focus[1] - EYE_HEIGHT * this.start.height);
    cameras.switchTo(kind);
  }

  standAt([x, y, z]: Vec3, yaw: number, pitch?: number): void {
    this.cameras.fly.place([x, y + EYE_HEIGHT * this.start.height, z], yaw, pitch);
  }

  /** Finds a place for the feet: under the first-person camera, or else on a floor near the selection or the focus. */
  placeToStand(): Vec3 {
    const { cameras, document, selectedBox, start } = this;
    const [x, y, z] = cameras.focus;
    if (cameras.kind === 'inside') return [x, y - EYE_HEIGHT * start.height, z];
    const obstacles = [...document.design.doors, ...this.models.props.map(({ bounds }) => bounds)];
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

  /** This is the start that a bake would give. Until a changed start has been checked, it is taken as given. */
  private startOf({ file }: State): Start {
    const { found, given } = this.analysis.start!;
    return given === file.start ? found : { ...found, ...file.start };
  }

  /** Cuts at about head height over a floor, which is under the lintels of its doorways. */
  cutAbove(floor: number, ceiling = Infinity): void {
    this.cutHeight = Math.min(ceiling, Math.round(floor) + Math.max(2, Math.round(this.start.height)));
  }
}

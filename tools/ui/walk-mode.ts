import { PerspectiveCamera } from 'three';
import { boxSize } from 'voxleaf';
import { type MoveMode, type VoxelWorld, type WalkIntent, Walker } from 'voxleaf/three';
import { COMPARISONS } from './comparison.js';
import { CullingView } from './culling-view.js';
import { el, formatCount } from './dom.js';
import { FrozenView } from './frozen-view.js';
import { Interaction } from './interaction.js';
import { createHelp } from './help.js';
import { onHotkeys } from './hotkeys.js';
import { Hud } from './hud.js';
import { LeafBoxes } from './leaf-boxes.js';
import { Minimap } from './minimap.js';
import { notify, showError } from './notices.js';
import type { Display } from './display.js';
import { TourPlayer } from './tour-player.js';

/** Milliseconds between updates of the figures, the minimap and the leaf boxes. */
const REFRESH_INTERVAL = 125;

/**
 * Walks a world that is in the display's scene, with the occlusion switch, the figures, the minimap, doors, digging and
 * their keys. Call `frame` from `display.onFrame`.
 */
export class WalkMode {
  readonly camera = new PerspectiveCamera(70, 1, 0.5);
  readonly walker: Walker;
  readonly view: CullingView;
  readonly interaction: Interaction;
  readonly boxes = new LeafBoxes();
  readonly help = createHelp();
  private readonly world: VoxelWorld;
  private readonly display: Display;
  private readonly hud: Hud;
  private readonly minimap: Minimap;
  private readonly caption = el('p', 'caption panel');
  private readonly element: HTMLElement;
  private readonly lifetime = new AbortController();
  private freeze: FrozenView | undefined;
  private tour: TourPlayer | undefined;
  private refreshedAt = -Infinity;
  private isArriving = false;

  constructor(display: Display, world: VoxelWorld, title: string) {
    const { signal } = this.lifetime;
    const { level } = world;
    this.world = world;
    this.display = display;
    // The far plane is far enough to see the whole level from well outside it.
    this.camera.far = 3 * Math.hypot(...boxSize(level.bounds)) + 200 * level.content.start.height;
    this.camera.updateProjectionMatrix();
    display.fit(this.camera);
    this.walker = new Walker(world, this.camera, display.element);
    this.walker.inputs.push({ read: (intent) => this.onMovement(intent) });
    this.view = new CullingView(display, world, this.camera);
    this.interaction = new Interaction(level, this.walker, display.element, signal);
    this.hud = new Hud(title, () => (this.view.occlusion = !this.view.occlusion));
    this.minimap = new Minimap(world);
    this.boxes.visible = false;
    world.add(this.boxes, this.interaction.outline);

    const footer = el('div', 'footer', this.interaction.prompt, this.caption, this.help);
    const panels = [this.view.overlay.element, el('div', 'crosshair'), this.minimap.element, this.hud.element, footer];
    this.element = el('div', 'walk', ...panels);
    display.element.after(this.element);
    display.element.addEventListener('pointerdown', () => (this.help.hidden = true), { signal });
    this.bindKeys(signal);
  }

  get frozen(): boolean {
    return this.freeze !== undefined;
  }

  set frozen(frozen: boolean) {
    if (frozen === this.frozen) return;
    this.touring = false;
    this.freeze?.end();
    this.freeze = frozen ? new FrozenView(this.world, this.walker, this.camera) : undefined;
  }

  get touring(): boolean {
    return this.tour !== undefined;
  }

  set touring(touring: boolean) {
    if (touring === this.touring) return;
    if (!touring) this.tour = undefined;
    else if (this.world.level.content.tour.length === 0) notify('This level has no tour.', 'hint');
    else {
      this.frozen = false;
      this.help.hidden = true;
      this.tour = new TourPlayer(this.world.level, this.walker);
      this.tour.advance(0);
      this.arrive().catch(showError);
    }
  }

  restart(): void {
    this.frozen = this.touring = false;
    this.walker.restart();
    this.arrive().catch(showError);
  }

  /** Call this after a teleport. It keeps the old picture on screen until the new one has no holes. */
  async arrive(options?: Parameters<VoxelWorld['ready']>[1]): Promise<void> {
    this.isArriving = true;
    this.walker.placeCamera();
    await this.world.ready(this.camera, options).finally(() => (this.isArriving = false));
  }

  frame(seconds: number): void {
    if (this.isArriving) return;
    this.hud.stats.begin();
    this.display.fit(this.camera);
    // On a tour the walker still reads its inputs, so that a key can end it.
    this.walker.update(this.tour ? 0 : seconds);
    if (this.tour?.advance(seconds) === false) this.touring = false;
    if (this.tour) this.walker.placeCamera();
    this.interaction.aim();
    this.view.draw();
    this.hud.stats.end();
    if (this.display.now() >= this.refreshedAt + REFRESH_INTERVAL) this.refresh();
  }

  dispose(): void {
    this.frozen = false;
    this.lifetime.abort();
    this.walker.dispose();
    this.boxes.dispose();
    this.element.remove();
  }

  private onMovement({ forward, right, up }: WalkIntent): void {
    if (!forward && !right && !up) return;
    this.touring = false;
    this.help.hidden = true;
  }

  private bindKeys(signal: AbortSignal): void {
    const { view, walker, boxes, help } = this;
    const toggleMode = (mode: MoveMode): MoveMode => (walker.mode = walker.mode === mode ? 'walk' : mode);
    onHotkeys(
      {
        o: () => (view.occlusion = !view.occlusion),
        v: () => (view.comparison = COMPARISONS[(COMPARISONS.indexOf(view.comparison) + 1) % COMPARISONS.length]),
        x: () => (this.frozen = !this.frozen),
        b: () => (boxes.visible = !boxes.visible),
        f: () => toggleMode('fly'),
        g: () => toggleMode('ghost'),
        t: () => (this.touring = !this.touring),
        r: () => this.restart(),
        h: () => (help.hidden = !help.hidden),
      },
      signal,
    );
  }

  private refresh(): void {
    const { world, walker, view, hud, freeze } = this;
    this.refreshedAt = this.display.now();
    const { drawn, resident, total } = world.stats;
    const props = world.furnishings.stats;
    const { currentLeaf } = world;
    hud.showSwitch(view.occlusion);
    hud.showReduction(view.reduction());
    hud.showFigures({
      Triangles: view.triangles,
      'Draw calls': this.display.drawCalls,
      'Leaves drawn': drawn,
      'Leaves resident': resident,
      'Leaves in all': total,
      ...(props.total > 0 && { 'Props drawn': `${formatCount(props.drawn)} of ${formatCount(props.total)}` }),
      'In leaf': currentLeaf === undefined ? '' : (world.level.leaf(currentLeaf).name ?? String(currentLeaf)),
      Position: walker.position.map((value) => value.toFixed(1).replace('-0.0', '0.0')).join(', '),
    });
    this.minimap.draw(freeze?.viewpoint ?? walker);
    if (this.boxes.visible) this.boxes.show(world, freeze?.floor);
    const status = freeze ? 'Culling is frozen. Fly out to look, and press X to go back.' : '';
    this.caption.textContent = this.tour?.caption ?? (walker.waiting ? 'Loading…' : status);
  }
}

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
import { Orbit } from './orbit.js';
import { TouchControls, followInputKind, isTouchInUse } from './touch-controls.js';
import { TourPlayer } from './tour-player.js';
import { wheelInput } from './wheel-input.js';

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
  /** Whatever carries the walker in place of the user. */
  private autopilot: TourPlayer | Orbit | undefined;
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
    this.walker.inputs.push(wheelInput(display.element, signal), { read: (intent) => this.onMovement(intent) });
    this.view = new CullingView(display, world, this.camera, signal);
    this.interaction = new Interaction(level, this.walker, display.element, signal);
    this.hud = new Hud(title, () => (this.view.occlusion = !this.view.occlusion));
    this.minimap = new Minimap(world);
    this.boxes.visible = false;
    world.add(this.boxes, this.interaction.outline);

    const touchControls = this.createTouchControls();
    this.walker.inputs.push(touchControls);
    followInputKind(signal);

    const { canvas, labels } = this.view.overlay;
    const footer = el('div', 'footer', this.interaction.prompt, this.caption, this.help);
    const panels = [this.hud.element, this.minimap.element, labels, footer, touchControls.element];
    this.element = el('div', 'walk', canvas, el('div', 'crosshair'), ...panels);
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
    return this.autopilot instanceof TourPlayer;
  }

  set touring(touring: boolean) {
    if (touring === this.touring) return;
    if (!touring) this.autopilot = undefined;
    else if (this.world.level.content.tour.length === 0) notify('This level has no tour.', 'hint');
    else this.startAutopilot(() => new TourPlayer(this.world.level, this.walker));
  }

  get orbiting(): boolean {
    return this.autopilot instanceof Orbit;
  }

  set orbiting(orbiting: boolean) {
    if (orbiting === this.orbiting) return;
    if (orbiting) this.startAutopilot(() => new Orbit(this.world.level, this.walker, this.camera));
    else this.restart();
  }

  restart(): void {
    this.frozen = false;
    this.autopilot = undefined;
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
    // While it is carried, the walker still reads its inputs, so that moving can end that.
    const autopilot = this.frozen ? undefined : this.autopilot;
    this.walker.update(autopilot ? 0 : seconds);
    if (autopilot && autopilot === this.autopilot) {
      if (!autopilot.advance(seconds)) this.autopilot = undefined;
      this.walker.placeCamera();
    }
    this.interaction.aim();
    this.view.draw();
    this.hud.stats.end();
    if (this.display.now() >= this.refreshedAt + REFRESH_INTERVAL) this.refresh();
  }

  /** Draws what has loaded so far, without moving the walker. */
  preview(): void {
    this.display.fit(this.camera);
    this.view.draw();
    this.refresh();
  }

  dispose(): void {
    this.frozen = false;
    this.lifetime.abort();
    this.walker.dispose();
    this.boxes.dispose();
    this.element.remove();
  }

  private startAutopilot(create: () => TourPlayer | Orbit): void {
    this.frozen = false;
    this.help.hidden = true;
    this.autopilot = create();
    this.autopilot.advance(0);
    this.arrive().catch(showError);
  }

  private onMovement({ forward, right, up }: WalkIntent): void {
    if (!forward && !right && !up) return;
    if (!this.frozen) this.touring = this.orbiting = false;
    this.help.hidden = true;
  }

  private toggleMode(mode: MoveMode): void {
    this.walker.mode = this.walker.mode === mode ? 'walk' : mode;
  }

  /** The viewer's panel has a control for each of the other keys. */
  private createTouchControls(): TouchControls {
    const { interaction } = this;
    return new TouchControls({
      Break: () => interaction.break(),
      Place: () => interaction.place(),
      Pick: () => interaction.pick(),
      Fly: () => this.toggleMode('fly'),
    });
  }

  private bindKeys(signal: AbortSignal): void {
    const { view, boxes, help } = this;
    onHotkeys(
      {
        o: () => (view.occlusion = !view.occlusion),
        v: () => (view.comparison = COMPARISONS[(COMPARISONS.indexOf(view.comparison) + 1) % COMPARISONS.length]),
        x: () => (this.frozen = !this.frozen),
        b: () => (boxes.visible = !boxes.visible),
        f: () => this.toggleMode('fly'),
        g: () => this.toggleMode('ghost'),
        t: () => (this.touring = !this.touring),
        m: () => (this.orbiting = !this.orbiting),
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
    const wayBack = isTouchInUse() ? 'turn Freeze off in the menu' : 'press X';
    const status = freeze ? `Culling is frozen. Fly out to look, and ${wayBack} to go back.` : '';
    this.caption.textContent =
      walker.waiting && !this.autopilot ? 'Loading…' : status || (this.autopilot?.caption ?? '');
  }
}

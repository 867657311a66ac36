import type GUI from 'lil-gui';
import { CULLING_MODES, type VoxelWorld } from 'voxleaf/three';
import { COMPARISONS } from '../ui/comparison.js';
import { showError } from '../ui/notices.js';
import type { WalkMode } from '../ui/walk-mode.js';
import { addButton } from './panel.js';
import type { SavedEdits } from './saved-edits.js';

/** Adds folders for a walk mode's culling, walking and building. They follow the hotkeys. */
export function addWalkFolders(gui: GUI, walk: WalkMode, world: VoxelWorld, edits: SavedEdits): void {
  const { view, walker } = walk;
  const { level } = world;
  const { digger } = edits;
  const { height } = level.content.start;

  const culling = gui.addFolder('Culling');
  culling.add(view, 'occlusion').name('Occlusion (O)').listen();
  culling
    .add(view, 'culling', [...CULLING_MODES])
    .name('Mode')
    .listen();
  culling
    .add(view, 'comparison', [...COMPARISONS])
    .name('Compare (V)')
    .listen();
  culling.add(walk, 'frozen').name('Freeze, fly out (X)').listen();
  culling.add(walk.boxes, 'visible').name('Leaf boxes (B)').listen();
  culling.add(world, 'wireframe').name('Wireframe');

  const walking = gui.addFolder('Walking');
  walking.add(walker, 'mode', { walk: 'walk', 'fly (F)': 'fly', 'ghost (G)': 'ghost' }).name('Movement').listen();
  walking.add(walker, 'height', 0.5, Math.max(64, 2 * height), 0.05).name('Body height');
  walking.add(walker, 'speed', 0.25, 4, 0.05).name('Speed');
  if (level.content.tour.length > 0) walking.add(walk, 'touring').name('Guided tour (T)').listen();
  walking.add(walk, 'orbiting').name('Orbit (M)').listen();
  addButton(walking, 'Back to the start (R)', () => walk.restart());
  addButton(walking, 'Help (H)', () => (walk.help.hidden = !walk.help.hidden));

  const building = gui.addFolder('Building').close();
  // The shapes of one block share a name, so the id tells them apart.
  const materials = Object.fromEntries(
    level.materials.map((material, id) => [`${material.name} (${id})`, id]).slice(1),
  );
  building.add(digger, 'material', materials).name('Material (Q)').listen();
  building.add(digger, 'size', 1, Math.max(8, 2 * digger.size), 1).name('Brush size');
  addButton(building, 'Undo (Ctrl+Z)', () => digger.undo());
  addButton(building, 'Redo (Ctrl+Shift+Z)', () => digger.redo());
  addButton(building, 'Export edits', () => edits.export().catch(showError));
  addButton(building, 'Import edits…', () => edits.import());
  addButton(building, 'Revert all edits…', () => edits.revert());
}

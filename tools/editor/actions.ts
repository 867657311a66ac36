import { isForControl } from 'voxleaf/three';
import { onHotkeys } from '../ui/hotkeys.js';
import { withProgress } from '../ui/progress.js';
import type { Editor } from './editor.js';
import {
  NOTHING,
  NOUNS,
  add,
  boxOfSelection,
  freshName,
  isLeaf,
  itemsOf,
  remove,
  shifted,
  withFields,
} from './model/items.js';
import { type Action, attempt } from './panels/controls.js';
import { FINE_STEP, planMove } from './tools/drags.js';
import type { Plan } from './tools/tool.js';
import type { Workspace } from './workspace.js';

/** A turn of a prop or of the start, in degrees. */
const TURN = 45;

/** Everything that buttons and keys can do, apart from choosing a tool. */
export function createActions(editor: Editor): Record<string, Action> {
  const { document, project, workspace, toolbox, router } = editor;
  const { cameras, shows } = workspace;
  const view = (kind: typeof cameras.kind, label: string, key: string): Action => ({
    label,
    keys: [key],
    run: () => workspace.setView(kind),
    isOn: () => cameras.kind === kind,
  });
  const show = (what: keyof typeof shows, label: string, keys: string[]): Action => ({
    label,
    keys,
    run: () => (shows[what] = !shows[what]),
    isOn: () => shows[what],
  });
  const moveCut = (by: number, label: string, key: string): Action => ({
    label,
    keys: [key],
    run() {
      const { min, max } = document.bounds;
      workspace.cutHeight = Math.max(min[1] + 1, Math.min(max[1], Math.min(max[1], workspace.cutHeight) + by));
    },
  });
  const isKind =
    (...kinds: string[]) =>
    (): boolean =>
      kinds.includes(document.selection.kind);
  const noun = (): string => NOUNS[document.selection.kind];
  return {
    save: { label: 'Save', keys: ['ctrl+s'], run: () => project.save(), whileWalking: true, whileTyping: true },
    export: {
      label: 'Export pack',
      keys: ['ctrl+e'],
      run: () => withProgress('Baking the pack', (task) => project.exportPack(task)),
      whileTyping: true,
      whileWalking: true,
    },
    undo: { label: 'Undo', keys: ['ctrl+z'], run: () => document.undo(), isEnabled: () => document.done.length > 0 },
    redo: {
      label: 'Redo',
      keys: ['ctrl+y', 'ctrl+shift+z'],
      run: () => document.redo(),
      isEnabled: () => document.undone.length > 0,
    },
    walk: {
      label: 'Walk',
      keys: ['p'],
      run: () => (editor.walk ? editor.endWalk() : editor.startWalk()),
      isOn: () => !!editor.walk,
      whileWalking: true,
    },
    orbit: view('orbit', 'Orbit', '1'),
    plan: view('plan', 'Floor plan', '2'),
    inside: view('inside', 'First person', '3'),
    leaves: show('leaves', 'Leaves', ['c']),
    heat: {
      ...show('heat', 'Heat map', ['h']),
      run() {
        shows.heat = !shows.heat;
        // The PVS of a selected leaf would cover it.
        if (shows.heat && isLeaf(document.selection)) document.select(NOTHING);
      },
    },
    props: show('props', 'Props', ['g']),
    raise: moveCut(1, 'Raise the cut', 'pageup'),
    lower: moveCut(-1, 'Lower the cut', 'pagedown'),
    reveal: { label: 'Zoom to fit', keys: ['z'], run: () => workspace.reveal() },
    keep: {
      label: 'Keep this leaf',
      keys: ['enter'],
      run: () => document.commit('Keep leaf', withFields(document.state, {})),
      isEnabled: isKind('automatic'),
    },
    duplicate: {
      label: 'Duplicate',
      keys: ['ctrl+d'],
      run: () => duplicate(workspace),
      isEnabled: isKind('props', 'lights', 'entities'),
    },
    turn: { label: 'Turn', keys: ['r'], run: () => turn(workspace), isEnabled: isKind('props', 'start') },
    remove: {
      label: 'Delete',
      keys: ['delete', 'backspace'],
      run: () => document.commit(`Delete ${noun()}`, remove(document.state)),
      isEnabled: () => 'index' in document.selection || (document.selection.kind === 'start' && !!document.file.start),
    },
    escape: {
      label: 'Cancel or deselect',
      keys: ['escape'],
      // Each press backs out of one thing: a drag, a half-finished action, the tool, and then the selection.
      run: () => router.cancel() || toolbox.tool.cancel?.() || toolbox.reset() || document.select(NOTHING),
    },
  };
}

function duplicate({ document }: Workspace): void {
  const { file, selection } = document;
  if (selection.kind !== 'props' && selection.kind !== 'lights' && selection.kind !== 'entities') return;
  const { name, position = [0, 0, 0], ...item } = itemsOf(file, selection.kind)[selection.index];
  const copy = {
    ...item,
    ...(name && { name: freshName(file, selection.kind, name) }),
    position: shifted(position, [1, 0, 1]),
  };
  document.commit(`Duplicate ${NOUNS[selection.kind]}`, add(file, selection.kind, copy));
}

function turn({ document, start }: Workspace): void {
  const { state, selection, design } = document;
  if (selection.kind !== 'props')
    return document.commit('Turn start', withFields(state, { yaw: (start.yaw + TURN) % 360 }));
  const [x, y, z] = design.props[selection.index].rotation;
  document.commit('Turn prop', withFields(state, { rotation: [x, (y + TURN) % 360, z] }));
}

/** Plans a step along the axis that is nearest to a screen direction, which is given in quarter turns left from up. */
function planNudge(workspace: Workspace, quarters: number): Plan {
  const angle = ((Math.round(workspace.cameras.yaw / (Math.PI / 2)) + quarters) * Math.PI) / 2;
  const step = boxOfSelection(workspace.document.state) ? 1 : FINE_STEP;
  return planMove(workspace, [-step * Math.sin(angle), 0, -step * Math.cos(angle)]);
}

export function bindKeys(editor: Editor, actions: Action[]): void {
  const { signal } = editor.lifetime;
  const nudges = ['up', 'left', 'down', 'right'].map((way, quarters): Action => ({
    label: way,
    keys: [`arrow${way}`],
    run: () => editor.router.apply(planNudge(editor.workspace, quarters)),
  }));
  const press = (action: Action): void => {
    const isCovered = document.querySelector('.progress, dialog[open]') !== null;
    if (!isCovered && (action.whileWalking ?? !editor.walk) && (action.isEnabled?.() ?? true))
      attempt(() => action.run());
  };
  onHotkeys(
    Object.fromEntries(
      [...actions, ...nudges].flatMap((action) => action.keys.map((key) => [key, () => press(action)])),
    ),
    signal,
  );

  // Hotkeys ignore a focused control. Leaving it applies what was typed, unless Escape has just put the old text back.
  const leaveControl = (event: KeyboardEvent): void => {
    if (!isForControl(event)) return;
    const isCommand = (event.ctrlKey || event.metaKey) && !event.altKey;
    const action = actions.find(
      ({ keys, whileTyping }) => whileTyping && isCommand && keys.includes(`ctrl+${event.key.toLowerCase()}`),
    );
    if (action || event.key === 'Escape' || (event.key === 'Enter' && event.target instanceof HTMLInputElement))
      (event.target as HTMLElement).blur();
    if (!action) return;
    event.preventDefault();
    press(action);
  };
  addEventListener('keydown', leaveControl, { signal });
}

import { writeVox } from 'voxleaf/bake';
import { isForControl } from 'voxleaf/three';
import { download } from '../ui/files.js';
import { onHotkeys } from '../ui/hotkeys.js';
import { withProgress } from '../ui/progress.js';
import type { Editor } from './editor.js';
import { copyItems, pasteItems } from './model/clipboard.js';
import { removeItems } from './model/contents.js';
import { NOTHING, NOUNS, isLeaf, selectedItems, withFields } from './model/items.js';
import { type Action, attempt } from './panels/controls.js';
import { chooseTexture } from './panels/material-controls.js';
import { planMove, stepOf } from './tools/drags.js';
import type { Plan } from './tools/tool.js';
import type { Workspace } from './workspace.js';

/** A turn of a prop or of the start, in degrees. */
const TURN = 45;

/** Everything that buttons and keys can do, apart from choosing a tool. */
export function createActions(editor: Editor): Record<string, Action> {
  const { document, project, workspace, toolbox, router } = editor;
  const { analysis, cameras, shows } = workspace;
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
  const hasItems = (): boolean => selectedItems(document.selection).length > 0;
  const changeStorey = (by: number, label: string, key: string): Action => {
    const next = (): number | undefined => workspace.storeys[workspace.storeys.indexOf(workspace.storey!) + by];
    const run = (): void => {
      workspace.cutAbove(next()!);
      document.select(NOTHING);
    };
    return { label, keys: [key], run, isEnabled: () => cameras.kind !== 'inside' && next() !== undefined };
  };
  return {
    save: { label: 'Save', keys: ['ctrl+s'], run: () => project.save(), whileWalking: true, whileTyping: true },
    export: {
      label: 'Export pack',
      keys: ['ctrl+e'],
      run: () => withProgress('Baking the pack', (task) => project.exportPack(task)),
      whileTyping: true,
      whileWalking: true,
    },
    exportVox: {
      label: 'Export .vox',
      keys: ['ctrl+shift+e'],
      run: () => download(`${project.name}-export.vox`, writeVox(document.model)),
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
    doors: {
      label: 'Doors closed',
      keys: ['0'],
      run: () => (analysis.doors = analysis.doors === 'open' ? 'closed' : 'open'),
      isOn: () => analysis.doors === 'closed',
      isEnabled: () => analysis.hasDoors,
    },
    props: show('props', 'Props', ['g']),
    raise: moveCut(1, 'Raise the cut', 'pageup'),
    lower: moveCut(-1, 'Lower the cut', 'pagedown'),
    upstairs: changeStorey(1, 'Storey above', ']'),
    downstairs: changeStorey(-1, 'Storey below', '['),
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
    copy: {
      label: 'Copy',
      keys: ['ctrl+c'],
      run() {
        workspace.clipboard = {
          ...copyItems(document.file, selectedItems(document.selection)),
          storey: workspace.storey,
        };
      },
      isEnabled: hasItems,
    },
    paste: {
      label: toolbox.paste.label,
      keys: [toolbox.paste.key],
      run: () => toolbox.activate(toolbox.paste),
      isOn: () => toolbox.tool === toolbox.paste,
      isEnabled: () => !!workspace.clipboard,
    },
    texture: {
      label: 'Choose a texture…',
      keys: [';'],
      run: () => chooseTexture(workspace),
      isEnabled: isKind('material'),
    },
    turn: { label: 'Turn', keys: ['r'], run: () => turn(workspace), isEnabled: isKind('props', 'start') },
    remove: {
      label: 'Delete',
      keys: ['delete', 'backspace'],
      run: () => remove(workspace),
      isEnabled: () => hasItems() || (document.selection.kind === 'start' && !!document.file.start),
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
  const clip = copyItems(file, selectedItems(selection));
  document.commit(`Duplicate ${NOUNS[selection.kind]}`, pasteItems(file, clip, [1, 0, 1]));
}

/** Deletes items, or lets the bake choose the start. The body's height stays if it is the scale that rooms are built to. */
function remove({ document }: Workspace): void {
  const { state, file, selection } = document;
  const after =
    selection.kind === 'start'
      ? withFields(state, { position: undefined, yaw: undefined, ...(file.voxels && { height: undefined }) })
      : { file: removeItems(file, selectedItems(selection)), selection: NOTHING };
  document.commit(`Delete ${NOUNS[selection.kind]}`, after);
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
  const step = stepOf(workspace);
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

  // While text is selected, Ctrl+C is the browser's.
  const copyText = (event: KeyboardEvent): void => {
    if ((event.ctrlKey || event.metaKey) && event.key === 'c' && getSelection()?.toString()) event.stopPropagation();
  };
  addEventListener('keydown', copyText, { signal, capture: true });
}

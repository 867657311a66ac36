import { type Level, boxSize, growBox, seededRandom } from 'voxleaf';
import { type Draft, openDraft, sourceFromLevel } from 'voxleaf/bake';
import { eyePlaces } from '../places.js';
import { type SuiteResult, type TableRow, byFigure } from '../report.js';
import type { Run } from '../run.js';
import { median, millisecondsOf, repeat } from '../statistics.js';

const EDITS = 5;

/** Times the live rebake behind `voxleaf edit`, without its page. */
export async function levelTool(run: Run): Promise<SuiteResult> {
  const columns: Record<string, TableRow> = {};
  for (const level of run.levels('rooms-small', 'woodland-mansion', 'rooms'))
    columns[level.name] = await level.use((opened) => measure(opened, run.settings.seed));
  return { tables: [{ title: 'The level tool', rows: byFigure(columns) }] };
}

async function measure(level: Level, seed: number): Promise<TableRow> {
  const { design, ...model } = await sourceFromLevel(level);
  const eyes = await eyePlaces(level, EDITS, seededRandom(seed));
  const draft = await openDraft();
  try {
    const opening = performance.now();
    draft.update(model, { leaves: [], doors: design.doors });
    await until(draft, () => !draft.isBehind);
    const leavesShown = performance.now() - opening;
    await until(draft, () => draft.progress === 1);
    const opened = performance.now() - opening;

    const edits = await repeat(EDITS, async (at) => {
      const room = level.leaf(Math.min(level.leafAt(...eyes[at]), level.tree.firstOutside - 1));
      const smaller = growBox(room, -Math.min(1, ...boxSize(room).map((edge) => (edge - 1) >> 1)));
      const began = performance.now();
      draft.update(model, { leaves: [{ name: 'drawn', ...smaller }], doors: design.doors });
      await until(draft, () => !draft.isBehind);
      const pvs = await draft.pvsOf(0);
      const shown = performance.now() - began;
      await until(draft, () => draft.progress === 1);
      const rebaked = performance.now() - began;
      return { shown, rebaked, explained: await millisecondsOf(() => draft.sightline(0, pvs?.[pvs.length >> 1] ?? 0)) };
    });
    return {
      'open: leaves shown, ms': leavesShown,
      'open: every PVS and mesh, ms': opened,
      'draw a leaf: its PVS, ms': median(edits.map((edit) => edit.shown)),
      'draw a leaf: all rebaked, ms': median(edits.map((edit) => edit.rebaked)),
      'why is this visible, ms': median(edits.map((edit) => edit.explained)),
    };
  } finally {
    draft.dispose();
  }
}

function until(draft: Draft, isDone: () => boolean): Promise<void> {
  const stops: (() => void)[] = [];
  return new Promise<void>((resolve, reject) => {
    const check = (): void => (isDone() ? resolve() : undefined);
    stops.push(draft.on('progress', check), draft.on('error', reject));
    check();
  }).finally(() => stops.forEach((stop) => stop()));
}

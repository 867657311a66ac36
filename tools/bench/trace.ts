/** The part of Chromium's trace format that is used here. Times are in microseconds. */
export interface TraceEvent {
  name: string;
  pid: number;
  tid: number;
  ts: number;
  dur?: number;
  /** The CPU time of its thread. Very short tasks have none. */
  tdur?: number;
}

export const TRACE_CATEGORIES = ['devtools.timeline', 'disabled-by-default-devtools.timeline'];

/**
 * The milliseconds of CPU that a page's main thread spent on each frame: the task that left the frame's
 * `console.timeStamp`, and every task from there to the next such one, so replies and garbage collection count too.
 */
export function mainThreadMs(events: TraceEvent[]): number[] {
  const inOrder = events.toSorted((a, b) => a.ts - b.ts);
  const marks = inOrder.filter(({ name }) => name === 'TimeStamp');
  const frames = marks.map(() => 0);
  let [begun, busyUntil] = [0, 0];
  for (const { name, pid, tid, ts, dur = 0, tdur = dur } of inOrder) {
    if (name !== 'RunTask' || pid !== marks[0]?.pid || tid !== marks[0].tid || ts < busyUntil) continue;
    busyUntil = ts + dur;
    while (begun < marks.length && marks[begun].ts <= busyUntil) begun++;
    if (begun > 0) frames[begun - 1] += tdur / 1000;
  }
  // The last has no end.
  return frames.slice(0, -1);
}

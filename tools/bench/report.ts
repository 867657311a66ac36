export type TableRow = Record<string, string | number>;

export interface Table {
  title: string;
  rows: TableRow[];
}

export interface Target {
  what: string;
  measured: number;
  bound: 'at least' | 'at most';
  limit: number;
  met: boolean;
}

export interface SuiteResult {
  tables: Table[];
  targets?: Target[];
}

export const atLeast = (limit: number, what: string, measured: number): Target => ({
  what,
  measured,
  bound: 'at least',
  limit,
  met: measured >= limit,
});

export const atMost = (limit: number, what: string, measured: number): Target => ({
  what,
  measured,
  bound: 'at most',
  limit,
  met: measured <= limit,
});

/** Rounds to a whole number from 100 up, and to three significant digits below that. */
export const formatNumber = (value: number): string =>
  value.toLocaleString('en-US', value >= 100 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 3 });

export const targetTable = (targets: Target[]): Table => ({
  title: 'Targets',
  rows: targets.map(({ what, measured, bound, limit, met }) => ({
    figure: what,
    target: `${bound} ${formatNumber(limit)}`,
    measured,
    result: met ? 'met' : 'missed',
  })),
});

/** Writes a Markdown table, lined up so that it also reads well in a terminal. */
export function formatTable({ title, rows }: Table): string {
  const columns = [...new Set(rows.flatMap(Object.keys))].map((key) => {
    const cells = rows.map(({ [key]: cell = '' }) => (typeof cell === 'number' ? formatNumber(cell) : asText(cell)));
    const width = Math.max(3, key.length, ...cells.map((cell) => cell.length));
    return rows.some((row) => typeof row[key] === 'number')
      ? [key, ':'.padStart(width, '-'), ...cells].map((cell) => cell.padStart(width))
      : [key, '-'.repeat(width), ...cells].map((cell) => cell.padEnd(width));
  });
  const lines = columns[0].map((_, line) => `| ${columns.map((column) => column[line]).join(' | ')} |`);
  return `${title}\n\n${lines.join('\n')}\n`;
}

const asText = (cell: string): string => cell.replace(/\p{Cc}+/gu, ' ').replaceAll('|', '\\|');

/** Transposes results into a row for each figure and a column for each level. */
export function byFigure(levels: Record<string, TableRow>): TableRow[] {
  const columns = Object.entries(levels);
  return [...new Set(columns.flatMap(([, figures]) => Object.keys(figures)))].map((figure) => ({
    figure,
    ...Object.fromEntries(columns.map(([level, figures]) => [level, figures[figure]])),
  }));
}

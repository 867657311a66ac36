import { geometricMean } from './statistics.js';

export type TableRow = Record<string, string | number>;

export interface Table {
  title: string;
  rows: TableRow[];
}

/** A figure over all the levels of a run: its geometric mean, and its range. */
export type Headline = {
  figure: string;
  mean: number;
  lowest: number;
  'lowest on': string;
  highest: number;
  'highest on': string;
};

export interface SuiteResult {
  tables: Table[];
  headlines?: Headline[];
}

/** Sums up one column of a table that has a row for each level. */
export function headline(figure: string, rows: TableRow[], column: string): Headline {
  const sorted = rows.toSorted((a, b) => Number(a[column]) - Number(b[column]));
  const values = sorted.map((row) => Number(row[column]));
  return {
    figure,
    mean: geometricMean(values),
    lowest: values[0],
    'lowest on': String(sorted[0].level),
    highest: values[values.length - 1],
    'highest on': String(sorted[sorted.length - 1].level),
  };
}

/** Sums up one method's figure over another's, from a row for each level and method. It is empty if one did not run. */
export function ratios(figure: string, rows: TableRow[], column: string, method: string, over: string): Headline[] {
  const [above, below] = [method, over].map((name) => rows.filter((row) => row.method === name));
  const levels = above.map((row, at) => ({ level: row.level, ratio: Number(row[column]) / Number(below[at][column]) }));
  return levels.length > 0 ? [headline(figure, levels, 'ratio')] : [];
}

/** Rounds to a whole number from 100 up, and to three significant digits below that. */
export const formatNumber = (value: number): string =>
  value.toLocaleString('en-US', value >= 100 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 3 });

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

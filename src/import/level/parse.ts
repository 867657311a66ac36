import { parse, printParseErrorCode, visit } from 'jsonc-parser';
import * as v from 'valibot';
import { MAX_LEVEL_FILE_BYTES, MAX_LEVEL_FILE_VALUES, MAX_NESTING, badInput, checkLimit } from '../limits.js';
import { quote } from '../suggest.js';
import { designOf } from './design.js';
import { type LevelFile, levelSchema } from './schema.js';

const SYNTAX_CAUSES: Partial<Record<ReturnType<typeof printParseErrorCode>, string>> = {
  InvalidSymbol: 'this is not a JSON number, true or false; keys and text go in straight double quotes',
  InvalidNumberFormat: 'this is not a number',
  PropertyNameExpected: 'a key in double quotes is missing',
  ValueExpected: 'a value is missing',
  ColonExpected: 'a colon is missing',
  CommaExpected: 'a comma is missing',
  CloseBraceExpected: 'a closing } is missing',
  CloseBracketExpected: 'a closing ] is missing',
  EndOfFileExpected: 'there is more text after the closing }',
  InvalidCommentToken: 'JSON has no comments, and the level tool would lose them on saving',
  UnexpectedEndOfString: 'a closing quote is missing',
  InvalidEscapeCharacter: 'a lone backslash; write / between folders',
  InvalidUnicode: 'a lone backslash; write / between folders',
};

const JSON_OPTIONS = { allowTrailingComma: true, disallowComments: true };

function decode(bytes: Uint8Array): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw badInput('is not UTF-8 text: save it again with the UTF-8 encoding');
  }
}

/** Reports syntax errors with their line and column, and repeated keys, of which `JSON.parse` silently keeps the last. */
function checkSyntax(text: string): void {
  const fail = (line: number, column: number, cause: string): never => {
    throw badInput(`line ${line + 1}, column ${column + 1}: ${cause}`);
  };
  const openKeys: (Set<string> | undefined)[] = [];
  let values = 0;
  const count = (): void => checkLimit(++values, MAX_LEVEL_FILE_VALUES, 'values');
  const open = (keys?: Set<string>): void => {
    count();
    checkLimit(openKeys.push(keys), MAX_NESTING, 'levels of nesting');
  };
  const close = (): void => void openKeys.pop();
  visit(
    text,
    {
      onObjectBegin: () => open(new Set()),
      onArrayBegin: () => open(),
      onObjectEnd: close,
      onArrayEnd: close,
      onLiteralValue: count,
      onObjectProperty(key, _offset, _length, line, column) {
        if (openKeys.at(-1)?.has(key)) fail(line, column, `the key ${quote(key)} is given twice`);
        openKeys.at(-1)?.add(key);
      },
      onError: (code, _offset, _length, line, column) =>
        fail(line, column, SYNTAX_CAUSES[printParseErrorCode(code)] ?? 'this is not valid JSON'),
    },
    JSON_OPTIONS,
  );
}

/** Formats an issue as `props[2].scale: must be ...`. For a union, it reports the alternative that matched the type. */
function describeIssue(issue: v.BaseIssue<unknown>, outer = ''): string {
  const field = (issue.path ?? [])
    .filter(({ origin }) => origin === 'value')
    .map(({ key }) => (typeof key === 'string' && /^\w+$/.test(key) ? `.${key}` : `[${quote(key)}]`))
    .reduce((path, step) => path + step, outer);
  const inner = issue.issues?.find(({ path }) => path);
  if (inner) return describeIssue(inner, field);
  return field ? `${field.replace(/^\./, '')}: ${issue.message}` : issue.message;
}

export function parseLevel(bytes: Uint8Array): LevelFile {
  checkLimit(bytes.length, MAX_LEVEL_FILE_BYTES, 'bytes for a level file');
  const text = decode(bytes);
  if (text.trim() === '') throw badInput('is empty');
  if (text.trimStart().startsWith('```')) throw badInput('is inside a Markdown code fence: remove the lines with ```');
  checkSyntax(text);
  const value: unknown = parse(text, [], JSON_OPTIONS);
  if (Array.isArray(value)) throw badInput(`must be an object, not ${quote(value)}`);
  const result = v.safeParse(levelSchema, value, { abortEarly: true });
  if (!result.success) throw badInput(describeIssue(result.issues[0]));
  const { voxels, ground, rooms, edits } = result.output;
  if (!voxels && !ground && !rooms?.length && !edits?.length)
    throw badInput('"voxels" is missing, and there are no "rooms" to build instead');
  // Faults that span fields, such as overlapping leaves, show when the defaults are filled in.
  designOf(result.output);
  return result.output;
}

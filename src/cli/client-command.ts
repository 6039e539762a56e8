// What the commands that call a server have in common: `--json`, examples, tables and questions.
import { writeFile } from 'node:fs/promises';
import { Command } from 'commander';
import widthOf from 'fast-string-width';
import type { Pagination } from '../contract/fields.ts';
import type { Invite } from '../contract/people/users/entities.ts';
import { messageOf } from '../os/errors.ts';
import { withExamples } from './examples.ts';
import { CommandError } from './exit-codes.ts';
import { confirm, isInteractive, printable, say, styled } from './terminal.ts';

export interface Output {
  json?: boolean;
}

export const clientCommand = (name: string, description: string, ...examples: string[]) =>
  withExamples(new Command(name), ...examples)
    .description(description)
    .option('--json', 'print the result, or the failure, as JSON');

/** Standard output gets the result and nothing else. */
export function report({ json }: Output, result: object, inWords: string) {
  say(json ? JSON.stringify({ ...result, result: 'success' }, undefined, 2) : inWords);
}

type Cell = string | number | undefined;

export type Columns<Row> = Record<string, (row: Row) => Cell>;

export function table<Row>(rows: readonly Row[], columns: Columns<Row>, empty: string) {
  if (rows.length === 0) return empty;
  const cellOf = (value: Cell) => printable(String(value ?? '')).replaceAll(/\s+/g, ' ');
  const lines = [
    Object.keys(columns),
    ...rows.map((row) => Object.values(columns).map((of) => cellOf(of(row)))),
  ];
  const widths = Object.keys(columns).map((_, index) =>
    Math.max(...lines.map((line) => widthOf(line[index] ?? ''))),
  );
  const [header = '', ...body] = lines.map((line) =>
    line
      .map((cell, index) => cell + ' '.repeat((widths[index] ?? 0) - widthOf(cell)))
      .join('  ')
      .trimEnd(),
  );
  return [styled('dim', header.toUpperCase()), ...body].join('\n');
}

export const writeOutput = (path: string, text: string) =>
  writeFile(path, text).catch((error: unknown) => {
    throw new CommandError('badInput', `Could not write ${path}: ${messageOf(error)}`);
  });

export const mailFailureLines = (invites: Invite[]) =>
  invites.flatMap(({ email, mailFailure }) => (mailFailure ? `${email} got no mail. ${mailFailure}` : []));

/** Where no mail has carried them, this is the one time that they are shown. */
export const passwordLines = (invites: Invite[]) => [
  ...mailFailureLines(invites),
  ...invites.flatMap(({ email, temporaryPassword }) =>
    temporaryPassword ? `${email} signs in with the temporary password ${temporaryPassword}` : [],
  ),
];

export const timeOf = (epochMs: number) =>
  `${new Date(epochMs).toISOString().slice(0, 16).replace('T', ' ')} UTC`;

export async function allPages<Reply extends { pagination: Pagination }, Row>(
  read: (paging: { page: number; pageSize: number }) => Promise<Reply>,
  rowsOf: (reply: Reply) => Row[],
) {
  const rows: Row[] = [];
  for (let page = 1, pages = 1; page <= pages; page += 1) {
    const reply = await read({ page, pageSize: 200 });
    rows.push(...rowsOf(reply));
    pages = reply.pagination.totalPages;
  }
  return rows;
}

export const YES = ['-y, --yes', 'do not ask first'] as const;

/** Before something is lost. With nobody to ask, it takes `--yes`. */
export async function agreed({ yes }: { yes?: boolean }, loss: string) {
  if (yes) return;
  if (!isInteractive()) throw new CommandError('badInput', `${loss} Add --yes to go ahead.`);
  if (!(await confirm(`${printable(loss)} Go ahead?`, false)))
    throw new CommandError('failed', 'Nothing was changed.');
}

export const SET = [
  '--set <name=value>',
  "a parameter's value; may be given many times",
  collectValue,
  {},
] as const;

function collectValue(pair: string, earlier: Record<string, string>) {
  const [, name, value] = /^([^=]+)=(.*)$/s.exec(pair) ?? [];
  if (name === undefined || value === undefined)
    throw new CommandError('badInput', `--set takes NAME=VALUE, not ${pair}`);
  return { ...earlier, [name]: value };
}

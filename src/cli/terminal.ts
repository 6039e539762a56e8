import { createInterface } from 'node:readline/promises';
import { styleText } from 'node:util';

const coloured = process.stdout.isTTY && !process.env.NO_COLOR;

export const styled = (style: Parameters<typeof styleText>[0], text: string) =>
  coloured ? styleText(style, text) : text;

/** A server's text may hold a terminal's escape sequences, for names are chosen by users. */
export const printable = (text: string) => text.replaceAll(/[^\P{Cc}\n\t]/gu, '\uFFFD');

export const say = (text = '') => console.log(text);

export const warn = (text: string) => console.error(`${styled('yellow', 'Warning:')} ${text}`);

export const isInteractive = () => process.stdin.isTTY && process.stdout.isTTY;

export async function confirm(question: string, byDefault: boolean) {
  const prompt = createInterface({ input: process.stdin, output: process.stdout });
  prompt.on('SIGINT', () => process.exit(130));
  const answer = (await prompt.question(`${question} ${byDefault ? '[Y/n]' : '[y/N]'} `)).trim();
  prompt.close();
  return answer === '' ? byDefault : /^y/i.test(answer);
}

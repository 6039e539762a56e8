import { FitAddon } from '@xterm/addon-fit';
import { type ITheme, Terminal } from '@xterm/xterm';
import type { Credential } from '../../../contract/ranges/systems/credentials.ts';
import { copyText } from '../../ui/clipboard.ts';
import { toast } from '../../ui/toast.ts';
import '@xterm/xterm/css/xterm.css';

export type ClipboardLimits = Pick<Credential, 'DisableCopy' | 'DisablePaste'>;

const FONT_SIZE = 14;
const FONT_FAMILY = "'Geist Mono Variable', ui-monospace, monospace";

const theme: ITheme = {
  background: '#0c0d10',
  foreground: '#e6e6e3',
  cursor: '#f2c230',
  cursorAccent: '#0c0d10',
  selectionBackground: '#f2c23044',
  black: '#292b32',
  red: '#f4736b',
  green: '#56cf8b',
  yellow: '#f2c230',
  blue: '#6ba3fa',
  magenta: '#c994f0',
  cyan: '#58c8d6',
  white: '#c0c1c2',
  brightBlack: '#888b92',
  brightRed: '#f8958e',
  brightGreen: '#86e3af',
  brightYellow: '#f7d863',
  brightBlue: '#97c0ff',
  brightMagenta: '#ddb6f8',
  brightCyan: '#8adfe9',
  brightWhite: '#ffffff',
};

/** xterm measures a cell once, so the font has to be there first. Without it the fallback serves. */
export const fontReady = Promise.allSettled([document.fonts.load(`${FONT_SIZE}px ${FONT_FAMILY}`)]);

/** Returns false for the keys that the shell should not see. */
function handleKey(terminal: Terminal, event: KeyboardEvent, { DisableCopy }: ClipboardLimits) {
  // The keyboard's way out, since the shell takes Tab and Escape.
  if (event.key === 'Tab' && event.shiftKey) return false;
  if (!event.ctrlKey || event.altKey) return true;
  const key = event.key.toLowerCase();
  // The browser then pastes, which needs no permission, unlike reading the clipboard.
  if (key === 'v') return false;
  if (key !== 'c' || DisableCopy || !(event.shiftKey || terminal.hasSelection())) return true;

  event.preventDefault();
  if (event.type === 'keydown' && terminal.hasSelection()) {
    copyText(terminal.getSelection()).catch(() => toast.error('The browser did not allow copying'));
    // So that the next Ctrl-C interrupts.
    terminal.clearSelection();
  }
  return false;
}

/** To the server a paste is typing and a copy is reading, so only the browser can hold these limits. */
function limitClipboard(terminal: Terminal, { DisableCopy, DisablePaste }: ClipboardLimits) {
  const refuse = (name: 'copy' | 'paste', message: string) => {
    const listener = (event: Event) => {
      event.preventDefault();
      event.stopPropagation();
      toast.error(message);
    };
    terminal.element?.addEventListener(name, listener, { capture: true });
  };
  if (DisableCopy) refuse('copy', 'Copying is turned off for this system');
  if (DisablePaste) refuse('paste', 'Pasting is turned off for this system');
}

/** A program's questions to the terminal are for its owner's to answer. A second answer would arrive as typing. */
function leaveQuestionsUnanswered({ parser }: Terminal) {
  const swallow = () => true;
  for (const prefix of ['', '?', '>'])
    for (const question of [{ final: 'c' }, { final: 'n' }, { intermediates: '$', final: 'p' }])
      parser.registerCsiHandler({ prefix, ...question }, swallow);
  parser.registerCsiHandler({ prefix: '>', final: 'q' }, swallow);
  parser.registerDcsHandler({ intermediates: '$', final: 'q' }, swallow);
  for (const colour of [4, 10, 11, 12]) parser.registerOscHandler(colour, (text) => text.includes('?'));
}

/** A terminal that keeps filling the element. A mirror of someone else's takes that one's size instead. */
export function openScreen(
  element: HTMLElement,
  { mirror, ...limits }: ClipboardLimits & { mirror: boolean },
) {
  const terminal = new Terminal({
    theme,
    fontFamily: FONT_FAMILY,
    fontSize: FONT_SIZE,
    lineHeight: 1.15,
    cursorBlink: true,
    scrollback: 10_000,
  });
  const fit = new FitAddon();
  terminal.loadAddon(fit);
  terminal.attachCustomKeyEventHandler((event) => handleKey(terminal, event, limits));
  terminal.open(element);
  limitClipboard(terminal, limits);
  fit.fit();

  const resizes = new ResizeObserver(() => fit.fit());
  if (mirror) leaveQuestionsUnanswered(terminal);
  else resizes.observe(element);
  return {
    terminal,
    close() {
      resizes.disconnect();
      terminal.dispose();
    },
  };
}

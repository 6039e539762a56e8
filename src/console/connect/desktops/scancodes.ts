const letters = (row: string) => row.replaceAll(/./g, 'Key$& ').trim();
const numbered = (prefix: string, numbers: string) => numbers.replaceAll(/\d+/g, `${prefix}$&`);

/** Runs of keys with consecutive PC scancodes, by the first one's. */
const RUNS: [number, string][] = [
  [0x01, `Escape ${numbered('Digit', '1 2 3 4 5 6 7 8 9 0')} Minus Equal Backspace`],
  [0x0f, `Tab ${letters('QWERTYUIOP')} BracketLeft BracketRight Enter`],
  [0x1d, `ControlLeft ${letters('ASDFGHJKL')} Semicolon Quote Backquote`],
  [0x2a, `ShiftLeft Backslash ${letters('ZXCVBNM')} Comma Period Slash ShiftRight`],
  [0x38, 'AltLeft Space'],
  [0x3b, numbered('F', '1 2 3 4 5 6 7 8 9 10')],
  [0x57, 'F11 F12'],
  [0xe0_1d, 'ControlRight'],
  [0xe0_37, 'PrintScreen AltRight'],
  [0xe0_47, 'Home ArrowUp PageUp'],
  [0xe0_4b, 'ArrowLeft'],
  [0xe0_4d, 'ArrowRight'],
  [0xe0_4f, 'End ArrowDown PageDown Insert Delete'],
  [0xe0_5b, 'MetaLeft MetaRight ContextMenu'],
];

const SCANCODES = new Map(
  RUNS.flatMap(([first, codes]) => codes.split(' ').map((code, index) => [code, first + index] as const)),
);

/**
 * Goes by what the key means where it can, so that Ctrl-Z is Ctrl-Z on every layout and the keypad needs no Num Lock.
 * Caps Lock and AltGr have none: they shape characters here, and must not do so again in the system.
 */
export function scancodeOf({ key, code }: { key: string; code: string }) {
  if (key === 'AltGraph') return undefined;
  return SCANCODES.get(/^[a-z]$/i.test(key) ? `Key${key.toUpperCase()}` : key) ?? SCANCODES.get(code);
}

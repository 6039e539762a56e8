import classes from './Listing.module.css';

type Palette = [look: string | undefined, pattern: RegExp][];

const YAML: Palette = [
  [classes.quiet, /^ *#.*/],
  [classes.key, /(?<=^ *(?:- )?)[\w.-]+(?=:(?: |$))/],
  [classes.changed, /\{\{.{0,200}?\}\}/],
];

const ANSIBLE: Palette = [
  [classes.heading, /^(?:PLAY|TASK|RUNNING HANDLER) .*?(?= \*+$)/],
  [classes.quiet, /(?<= )\*{3,}$|^skipping: .*/],
  [classes.ok, /^ok: .*|(?<= )ok=[1-9]\d*/],
  [classes.changed, /^(?:changed: |\[WARNING\]).*|(?<= )changed=[1-9]\d*/],
  [classes.failed, /^(?:fatal: |failed: |ERROR!).*|(?<= )(?:failed|unreachable)=[1-9]\d*/],
];

/** Splitting on a group for each pattern gives plain text, then a slot for each, and so on. */
function coloured(text: string, palette: Palette) {
  const any = new RegExp(palette.map(([, { source }]) => `(${source})`).join('|'), 'm');
  return text.split(any).map((part, index) => {
    const look = palette[(index % (palette.length + 1)) - 1]?.[0];
    return part && look ? (
      <span key={index} className={look}>
        {part}
      </span>
    ) : (
      part
    );
  });
}

export const Source = ({ path, text }: { path: string; text: string }) => (
  <pre className={classes.listing}>{/\.ya?ml$/i.test(path) ? coloured(text, YAML) : text}</pre>
);

export const Output = ({ text }: { text: string }) => (
  // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- It scrolls, so a keyboard must reach it.
  <div role="log" aria-label="Output" tabIndex={0} className={classes.following}>
    <pre className={classes.listing}>{coloured(text.trim(), ANSIBLE)}</pre>
  </div>
);

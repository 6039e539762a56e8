import { ApiError } from '../../../../contract/errors.ts';
import { serverOf, type Site } from '../../model/apps.ts';
import { type Passage, restOf } from './passage.ts';

/** The origin where it is whole: `http://web`, but neither `http://web2` nor `http://web:81`. */
export const linksTo = (origin: string) =>
  new RegExp(`${origin.replaceAll(/[^\w]/g, '\\$&')}(?![\\w.:-])`, 'g');

/** Where the text ends in what may turn out to be a link. */
function undecidedFrom(text: string, origin: string) {
  let start = Math.max(0, text.length - origin.length);
  while (!origin.startsWith(text.slice(start))) start += 1;
  return start;
}

/** Points a page's absolute links at the proxy as it streams by. Latin-1 leaves every other byte as it is. */
export const rewritingLinks = ({ rangeOrigin, publicOrigin }: Passage) =>
  async function* (body: AsyncIterable<Buffer>) {
    const links = linksTo(rangeOrigin);
    let held = '';
    for await (const chunk of body) {
      const text = held + chunk.toString('latin1');
      held = text.slice(undecidedFrom(text, rangeOrigin));
      // What is held takes part as lookahead only: a link that reaches the end is itself still undecided.
      const rewritten = text.replace(links, (link, at: number) =>
        at + link.length > text.length - held.length ? link : publicOrigin,
      );
      yield Buffer.from(rewritten.slice(0, rewritten.length - held.length), 'latin1');
    }
    yield Buffer.from(held.replace(links, publicOrigin), 'latin1');
  };

/**
 * Where the browser should go instead. An app may move to another name of its system, or between HTTP and
 * HTTPS on the usual ports, and `movedTo` then says so. It may not lead to anything else in its range: an
 * open redirect would take a Limited user there.
 */
export function followRedirect(location: string, site: Site, { rangeOrigin, publicOrigin }: Passage) {
  const absolute = location.startsWith('//') ? new URL(rangeOrigin).protocol + location : location;
  if (!/^https?:\/\//i.test(absolute) || !URL.canParse(absolute)) return { location };
  const target = new URL(absolute);
  if (target.origin === rangeOrigin) return { location: publicOrigin + restOf(target) };

  const system = serverOf(site, target.origin)?.system;
  if (!system) return { location };
  if (system === serverOf(site, rangeOrigin)?.system && target.port === new URL(rangeOrigin).port)
    return { location: publicOrigin + restOf(target), movedTo: target.origin };
  throw new ApiError(
    'system_unreachable',
    `The app leads on to ${target.origin}, which opens only as an app of its own`,
  );
}

import type { IncomingMessage } from 'node:http';
import { linksTo } from './links.ts';
import { isSecure, type Passage } from './passage.ts';

// Browsers send a host's cookies to all its ports, and let a name set cookies for its siblings. So the
// product's cookies are kept from apps in both directions, and apps' cookies from each other where that can be.
/** The console's, the proxy's own, and those that it keeps for some app. */
const OURS = /^(__Host-)?tiltyard_/i;

const NEEDS_HTTPS = { name: /^__(Host|Secure)-/i, attribute: /^(Secure|Partitioned|SameSite\s*=\s*None)$/i };

const partsOf = (header: string) => header.split(';').map((part) => part.trim());
const nameOf = (pair: string) => pair.slice(0, Math.max(0, pair.indexOf('='))).trim();
const prefixOf = ({ appId }: Passage) => `tiltyard_${appId}_`;

const sessionCookieName = (origin: string) =>
  `${isSecure(origin) ? '__Host-' : ''}tiltyard_app_${new URL(origin).port}`;

export const sessionCookie = (origin: string, token: string) =>
  `${sessionCookieName(origin)}=${token}; Path=/; HttpOnly; SameSite=Lax${isSecure(origin) ? '; Secure' : ''}`;

/** Two of them mean that a neighbour has planted one, and nothing tells which. */
export function sessionTokenIn(header: string | undefined, origin: string) {
  const name = sessionCookieName(origin);
  const [pair, planted] = partsOf(header ?? '').filter((each) => nameOf(each) === name);
  return planted ? undefined : pair?.slice(name.length + 1);
}

export function cookiesForApp(header: string, passage: Passage) {
  const [pairs, prefix] = [partsOf(header), prefixOf(passage)];
  const kept = pairs.filter((pair) => pair.startsWith(prefix)).map((pair) => pair.slice(prefix.length));
  const names = new Set(kept.map(nameOf));
  const plain = pairs.filter((pair) => pair && !OURS.test(pair) && !names.has(nameOf(pair)));
  return [...kept, ...plain].join('; ');
}

/** What one `Set-Cookie` of the app becomes. */
export function cookiesForBrowser(header: string, passage: Passage) {
  const [pair = '', ...given] = partsOf(header);
  const name = nameOf(pair);
  // A cookie with no name comes back as its bare value, which could spell one of ours.
  if (!name || OURS.test(name)) return [];

  const secure = isSecure(passage.publicOrigin);
  const attributes = given.filter(
    (each) => !/^Domain\b/i.test(each) && (secure || !NEEDS_HTTPS.attribute.test(each)),
  );
  const cookie = [pair, ...attributes].join('; ');
  // Only a cookie that scripts cannot read can be renamed without the app noticing.
  const unreadable = attributes.some((each) => /^HttpOnly$/i.test(each));
  if ((passage.sharesHost && unreadable) || (!secure && NEEDS_HTTPS.name.test(name)))
    return [prefixOf(passage) + cookie];
  if (!passage.sharesHost) return [cookie];

  // Many frameworks leave out HttpOnly when they delete a cookie, so the renamed one has to go too.
  const path = attributes.filter((each) => /^Path\b/i.test(each));
  return [cookie, [`${prefixOf(passage)}${name}=`, ...path, 'Max-Age=0'].join('; ')];
}

/** What only concerns one hop, and what a reverse proxy has added about the user and the outside. */
const KEPT_FROM_APP =
  /^(connection|keep-alive|proxy-.*|te|trailer|upgrade|expect|forwarded|x-forwarded-.*|x-real-ip)$/;

/** The last three act on a whole host or site, which the console may share. */
const KEPT_FROM_BROWSER =
  /^(connection|keep-alive|proxy-.*|trailer|transfer-encoding|upgrade|alt-svc|clear-site-data|strict-transport-security)$/;

/** The types whose absolute links to the app are rewritten. */
const LINKING = /text\/(html|css)/i;

/** Keeps the names' case and order, which a hand-written server may depend on. */
function translate({ rawHeaders }: IncomingMessage, valuesFor: (name: string, value: string) => string[]) {
  return rawHeaders.flatMap((name, index) =>
    index % 2 === 1
      ? []
      : valuesFor(name.toLowerCase(), rawHeaders[index + 1] ?? '').flatMap((value) => [name, value]),
  );
}

/** The app is told only its own address, so its virtual hosts and its checks of `Origin` work unchanged. */
export function headersForApp(request: IncomingMessage, passage: Passage) {
  const { publicOrigin, rangeOrigin } = passage;
  return translate(request, (name, value) => {
    switch (name) {
      case 'host':
        return [new URL(rangeOrigin).host];
      case 'origin':
        return [value === publicOrigin ? rangeOrigin : 'null'];
      case 'referer':
        return value.startsWith(`${publicOrigin}/`) ? [rangeOrigin + value.slice(publicOrigin.length)] : [];
      case 'cookie':
        return [cookiesForApp(value, passage)].filter(Boolean);
      case 'accept-encoding':
        return [LINKING.test(request.headers.accept ?? '') ? 'identity' : value];
      default:
        return KEPT_FROM_APP.test(name) ? [] : [value];
    }
  });
}

export const hasLinks = ({ statusCode, headers }: IncomingMessage) =>
  statusCode !== 206 && !headers['content-encoding'] && LINKING.test(headers['content-type'] ?? '');

export function headersForBrowser(answer: IncomingMessage, passage: Passage, location?: string) {
  const { publicOrigin, rangeOrigin, sharesHost } = passage;
  const headers = translate(answer, (name, value) => {
    switch (name) {
      case 'set-cookie':
        return cookiesForBrowser(value, passage);
      case 'location':
        return [location ?? value];
      case 'content-length':
        return hasLinks(answer) ? [] : [value];
      case 'cache-control':
        return sharesHost ? [] : [value];
      case 'content-security-policy':
      case 'link':
      case 'refresh':
        return [value.replace(linksTo(rangeOrigin), publicOrigin)];
      default:
        return KEPT_FROM_BROWSER.test(name) ? [] : [value];
    }
  });
  // What one app left in the cache would be served as the next one on that port.
  return sharesHost ? [...headers, 'Cache-Control', 'no-store'] : headers;
}

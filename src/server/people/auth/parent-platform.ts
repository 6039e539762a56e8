import type { z } from 'zod';
import { ApiError } from '../../../contract/errors.ts';
import type { Config } from '../../platform/config.ts';
import type { PlatformServices } from '../../platform/services.ts';

/** In this mode a parent platform owns the users: there are no passwords, invitations or edits of names. */
export const hasParentPlatform = (config: Config) => config.parentUrl !== undefined;

export function assertOwnPlatform(config: Config) {
  if (hasParentPlatform(config))
    throw new ApiError('forbidden', 'Accounts and their sign-in are managed on the parent platform');
}

export function platformInfo({ parentUrl, parentName }: Config) {
  if (!parentUrl) return { Platform: 'own' } as const;
  const PlatformName = parentName ?? new URL(parentUrl).hostname;
  return { Platform: 'parent', PlatformName, immersivePlatformUrl: parentUrl } as const;
}

/** A name from another system, cut to what ours may be. */
export const displayName = (name: unknown) =>
  typeof name === 'string'
    ? name
        .replaceAll(/\p{Cc}/gu, ' ')
        .trim()
        .slice(0, 100)
        .toWellFormed() || undefined
    : undefined;

const PATIENCE_MS = 10_000;

/** Reads JSON from the parent platform. Gives nothing for a 404. */
export async function askParent<Reply extends z.ZodType>(
  { config, log }: Pick<PlatformServices, 'config' | 'log'>,
  url: URL,
  reply: Reply,
) {
  try {
    const response = await fetch(url, {
      headers: {
        accept: 'application/scim+json, application/json',
        ...(config.parentToken && { authorization: `Bearer ${config.parentToken}` }),
      },
      redirect: 'error',
      signal: AbortSignal.timeout(PATIENCE_MS),
    });
    const body = await response.text();
    if (response.status === 404) return undefined;
    if (!response.ok) throw new Error(`It answered ${response.status}`);
    return reply.parse(JSON.parse(body));
  } catch (error) {
    log.error({ err: error, url: url.origin + url.pathname }, 'A call to the parent platform failed');
    throw parentUnavailable();
  }
}

export const parentUnavailable = () =>
  new ApiError('parent_unavailable', 'The parent platform did not answer as it should. Try again shortly.');

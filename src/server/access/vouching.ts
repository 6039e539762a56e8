// A parent platform does not say when it lets someone go. What outlasts a sign-in must so be vouched for again and again.
import { sql } from 'kysely';

/** How long a sign-in through the parent platform lasts, and so how long its word for someone holds. */
export const VOUCHED_HOURS = 12;

/** For a query that joins `users`. */
export const isVouchedFor = (now: Date) =>
  sql<boolean>`coalesce(users.vouched_at > ${now}::timestamptz - make_interval(hours => ${VOUCHED_HOURS}), false)`;

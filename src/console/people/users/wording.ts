export const MANAGER_ROLE =
  'Managers can view and edit all ranges, launch new ones, create templates or custom images, and manage users.';

export const CREATOR_ROLE =
  'Creators can launch ranges, and create templates or images from ranges that they edit.';

export const MORE_PRIVILEGED = "Only an operator can change an operator's account";

export const unexpected = (doing: string) => `An unexpected error occurred when ${doing}, please try again.`;

/** What to say when some of those chosen already had an account. */
export function skippedMessage(verb: 'added' | 'invited', added: number, skipped: number) {
  if (added + skipped === 1)
    return `User has not been ${verb} as they may already have a Cyber Ranges account.`;
  return `Added ${added} out of ${added + skipped} users. The others may already have a Cyber Ranges account.`;
}

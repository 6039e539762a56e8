import * as api from '../../contract/people/users/endpoints.ts';
import type { UserSummary } from '../../contract/people/users/entities.ts';
import { counted } from '../../contract/text.ts';
import {
  agreed,
  allPages,
  clientCommand,
  mailFailureLines,
  type Output,
  report,
  table,
  YES,
} from '../client-command.ts';
import { commandGroup, listing } from '../collections.ts';
import { CommandError, EXIT } from '../exit-codes.ts';
import { findNamed, openRemote, type Remote } from '../remote.ts';
import { printable, warn } from '../terminal.ts';

const usersOf = ({ call }: Remote, search?: string) =>
  allPages(
    (paging) => call(api.listUsers, { ...paging, search }),
    ({ users }) => users,
  );

const named = (users: UserSummary[], wanted: string) =>
  findNamed('user', wanted, users, ({ userId, email }) => [userId, email]);

function roleOf({ isOperator, isManager, isCreator }: UserSummary) {
  if (isOperator) return 'operator';
  return isManager ? 'manager' : isCreator ? 'creator' : 'user';
}

const ls = listing(
  clientCommand('ls', "list the organisation's members", 'users ls', 'users ls example.org').argument(
    '[search]',
    'a part of a name or address',
  ),
  {
    key: 'users',
    read: (remote, _flags, [search]) => usersOf(remote, search),
    columns: {
      email: (user) => user.email,
      name: (user) => user.name,
      role: roleOf,
      state: (user) => (user.isPending ? 'invited' : 'active'),
      id: (user) => user.userId,
    },
    empty: 'Nobody matches.',
  },
);

const invite = clientCommand(
  'invite',
  'invite people',
  'users invite ada@example.org bo@example.org --creator',
)
  .argument('<emails...>', 'their addresses')
  .option('--creator', 'they may launch ranges')
  .option('--manager', 'they manage the organisation')
  .action(
    async (
      emails: string[],
      { creator, manager, ...flags }: Output & { creator?: boolean; manager?: boolean },
    ) => {
      const outcome = await openRemote().call(api.inviteUsers, { emails, creator, manager });
      for (const email of outcome.skippedUsers) warn(`${email} already has an account.`);
      for (const text of outcome.invalidEmails) warn(`${text} is not an email address.`);
      for (const line of mailFailureLines(outcome.invites)) warn(line);
      if (outcome.invalidEmails.length > 0) process.exitCode = EXIT.badInput;
      const listed = table(
        outcome.invites,
        {
          email: (each) => each.email,
          'temporary password': (each) => each.temporaryPassword ?? 'sent by mail',
        },
        'Nobody was invited.',
      );
      report(flags, outcome, listed);
    },
  );

const set = clientCommand(
  'set',
  "change a member's name or roles",
  'users set ada@example.org --manager',
  'users set bo@example.org --no-creator',
)
  .argument('<user>', 'their address or id')
  .option('--name <name>', 'their name')
  .option('--creator', 'they may launch ranges')
  .option('--no-creator', 'they may not')
  .option('--manager', 'they manage the organisation')
  .option('--no-manager', 'they do not')
  .action(async (wanted: string, flags: Output & { name?: string; creator?: boolean; manager?: boolean }) => {
    if ([flags.name, flags.creator, flags.manager].every((each) => each === undefined))
      throw new CommandError('badInput', 'Say what to change: --name, --creator or --manager.');
    const remote = openRemote();
    const { userId, email } = named(await usersOf(remote), wanted);
    await remote.call(api.updateUser, {
      userId,
      name: flags.name,
      isCreator: flags.creator,
      isManager: flags.manager,
    });
    report(flags, { userId }, `Saved ${printable(email)}.`);
  });

const rm = clientCommand(
  'rm',
  'delete accounts, all or none. The ranges that they launched stay',
  'users rm bo@example.org',
)
  .argument('<users...>', 'their addresses or ids')
  .option(...YES)
  .action(async (wanted: string[], flags: Output & { yes?: boolean }) => {
    const remote = openRemote();
    const all = await usersOf(remote);
    const users = wanted.map((each) => named(all, each));
    const [userIds, emails] = [users.map(({ userId }) => userId), users.map(({ email }) => email).join(', ')];
    await agreed(flags, `This deletes ${counted(users.length, 'account')}: ${emails}.`);
    await remote.call(api.removeUsers, { userIds });
    report(flags, { userIds }, `Deleted ${printable(emails)}.`);
  });

export const usersCommand = commandGroup('users', 'list, invite, change and remove members', [
  ls,
  invite,
  set,
  rm,
]);

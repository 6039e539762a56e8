import type { Range } from '../../../contract/ranges/lifecycle/entities.ts';
import { useUser } from '../../api/user.ts';
import { TextLink } from '../../ui/links.tsx';

/** Who launched a range. For those who manage users it leads to that user. */
export function LaunchedBy({ launch }: { launch: Range['LaunchInfo'] }) {
  const { Users, abilities } = useUser();
  const launcher = Users.find(({ UserId }) => UserId === launch.UserId);
  if (!launcher || !abilities.canViewUserManagement) return launch.UserName;
  return (
    <TextLink to="/users" search={{ q: launcher.Email }}>
      {launch.UserName}
    </TextLink>
  );
}

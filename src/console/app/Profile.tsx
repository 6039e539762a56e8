import { Text, useMantineColorScheme, VisuallyHidden } from '@mantine/core';
import {
  IconArrowBackUp,
  IconDeviceDesktop,
  IconLogout,
  IconMoon,
  IconSettings,
  IconSun,
} from '@tabler/icons-react';
import { Link } from '@tanstack/react-router';
import { useUser } from '../api/user.ts';
import { askToSignOut } from '../people/auth/sign-out.ts';
import classes from './Profile.module.css';

const themes = [
  { scheme: 'light', label: 'Light theme', icon: IconSun },
  { scheme: 'dark', label: 'Dark theme', icon: IconMoon },
  { scheme: 'auto', label: "The system's theme", icon: IconDeviceDesktop },
] as const;

function ThemeSwitch() {
  const { colorScheme, setColorScheme } = useMantineColorScheme();
  return (
    <div className={classes.themes}>
      {themes.map(({ scheme, label, icon: Glyph }) => (
        <button
          key={scheme}
          type="button"
          title={label}
          aria-label={label}
          aria-pressed={scheme === colorScheme}
          onClick={() => setColorScheme(scheme)}
        >
          <Glyph size={14} />
        </button>
      ))}
    </div>
  );
}

export function Profile() {
  const { Profile: profile, abilities, PlatformName, immersivePlatformUrl } = useUser();
  const person = (
    <>
      <Text fw={500} truncate>
        {profile.Name}
      </Text>
      <Text size="xs" c="var(--ink-dimmed)" truncate>
        {profile.Email}
      </Text>
    </>
  );

  return (
    <div className={classes.profile}>
      {abilities.canViewSettings ? (
        <Link to="/settings" className={classes.person}>
          {person}
          <IconSettings size={16} />
          <VisuallyHidden>Settings</VisuallyHidden>
        </Link>
      ) : (
        <div className={classes.person}>{person}</div>
      )}
      {!abilities.canSignOut && (
        <a href={immersivePlatformUrl} className={classes.parent}>
          <IconArrowBackUp size={14} /> Back to {PlatformName}
        </a>
      )}
      <div className={classes.controls}>
        <ThemeSwitch />
        {abilities.canSignOut && (
          <button type="button" onClick={askToSignOut}>
            <IconLogout size={14} /> Sign Out
          </button>
        )}
      </div>
    </div>
  );
}

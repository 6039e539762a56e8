import { Burger } from '@mantine/core';
import { useDisclosure, useHotkeys } from '@mantine/hooks';
import { IconChevronDown, IconSearch, IconWifiOff } from '@tabler/icons-react';
import { Link, Outlet, useRouter } from '@tanstack/react-router';
import { useEffect } from 'react';
import { useLiveChanges } from '../api/changes.ts';
import { useSameSignIn } from '../api/same-sign-in.ts';
import { useUser } from '../api/user.ts';
import { PausedNotices } from '../installation/operator/PausedNotices.tsx';
import { Logo } from '../ui/Logo.tsx';
import { useLeavingQuestion } from '../ui/unsaved-work.ts';
import { LazyJump } from './LazyJump.tsx';
import { type Page, type Section, sidebarEntries } from './navigation.ts';
import { Profile } from './Profile.tsx';
import classes from './Shell.module.css';

const PageEntry = ({ label, to, href, icon: Glyph }: Page) =>
  href ? (
    <a href={href} target="_blank" rel="noreferrer" className={classes.entry}>
      <Glyph size={16} />
      {label}
    </a>
  ) : (
    <Link to={to} className={classes.entry}>
      <Glyph size={16} />
      {label}
    </Link>
  );

const SectionEntry = ({ label, icon: Glyph, pages }: Section) => (
  <details open className={classes.section}>
    <summary className={classes.entry}>
      <Glyph size={16} />
      {label}
      <IconChevronDown size={14} />
    </summary>
    {pages.map((page) => (
      <PageEntry key={page.label} {...page} />
    ))}
  </details>
);

export function Shell() {
  const user = useUser();
  const live = useLiveChanges();
  useLeavingQuestion();
  useSameSignIn(user.Profile.UserId);
  const router = useRouter();
  const [menuOpen, { toggle: toggleMenu, close: closeMenu }] = useDisclosure();
  const [jumping, jump] = useDisclosure();
  useHotkeys([['mod+K', jump.toggle]], []);
  useEffect(() => router.subscribe('onResolved', closeMenu), [router, closeMenu]);

  return (
    <div className={classes.shell}>
      <a href="#content" className={classes.skip}>
        Skip to content
      </a>
      <aside className={classes.sidebar} data-open={menuOpen || undefined}>
        <div className={classes.top}>
          <Link to="/" className={classes.home}>
            <Logo />
          </Link>
          <Burger
            hiddenFrom="sm"
            size="sm"
            color="var(--ink-text)"
            aria-label="Menu"
            aria-expanded={menuOpen}
            opened={menuOpen}
            onClick={toggleMenu}
          />
        </div>
        <div className={classes.menu}>
          <button type="button" className={classes.jump} onClick={jump.open}>
            <IconSearch size={14} />
            Jump to <kbd>Ctrl K</kbd>
          </button>
          <nav aria-labelledby="navigation-heading">
            <h2 id="navigation-heading" className={classes.heading}>
              Cyber Ranges
            </h2>
            {sidebarEntries(user).map((entry) =>
              'pages' in entry ? (
                <SectionEntry key={entry.label} {...entry} />
              ) : (
                <PageEntry key={entry.label} {...entry} />
              ),
            )}
          </nav>
          <output className={classes.connection}>
            {!live && (
              <>
                <IconWifiOff size={14} /> Reconnecting to the server…
              </>
            )}
          </output>
          <Profile />
        </div>
      </aside>
      <main id="content" className={classes.content}>
        <PausedNotices />
        <Outlet />
      </main>
      {jumping && <LazyJump onClose={jump.close} />}
    </div>
  );
}

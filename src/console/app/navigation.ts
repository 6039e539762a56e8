import {
  type Icon,
  IconAdjustments,
  IconBook2,
  IconCalendarEvent,
  IconCloudCog,
  IconFlag,
  IconHelpCircle,
  IconHistory,
  IconPlus,
  IconSettings,
  IconSitemap,
  IconSwords,
  IconTemplate,
  IconTrophy,
  IconUsers,
} from '@tabler/icons-react';
import type { LinkProps } from '@tanstack/react-router';
import type { User } from '../api/user.ts';

export interface Page {
  label: string;
  to: LinkProps['to'];
  /** Another site, which takes the place of `to`. */
  href?: string;
  icon: Icon;
  when?: (user: User) => boolean;
}

export interface Section {
  label: string;
  icon: Icon;
  pages: Page[];
}

const events: Section = {
  label: 'Events',
  icon: IconCalendarEvent,
  pages: [
    {
      label: 'My Events',
      to: '/events/p',
      icon: IconFlag,
      when: (user) => user.Platform === 'own' && user.Profile.Events.length > 0,
    },
    {
      label: 'Manage Events',
      to: '/events/a',
      icon: IconTrophy,
      when: (user) => user.abilities.canViewEvents,
    },
  ],
};

/** The sidebar, in order. */
const sidebar: (Page | Section)[] = [
  { label: 'Connect AWS', to: '/aws', icon: IconCloudCog, when: (user) => !user.HostingSetup.Hosting },
  { label: 'Ranges', to: '/labs', icon: IconSitemap },
  events,
  {
    label: 'Team Sim Scenarios',
    to: '/scenarios',
    icon: IconSwords,
    when: (user) => user.abilities.canViewTeamSimScenarios,
  },
  {
    label: 'Range Templates',
    to: '/templates',
    icon: IconTemplate,
    when: (user) => user.abilities.canViewRangeTemplates,
  },
  {
    label: 'Playbooks',
    to: '/playbooks',
    icon: IconBook2,
    when: (user) => user.abilities.canManagePlaybooks && user.Features.ansiblePlaybooks,
  },
  {
    label: 'User Management',
    to: '/users',
    icon: IconUsers,
    when: (user) => user.abilities.canViewUserManagement,
  },
  { label: 'Audit Log', to: '/audit', icon: IconHistory, when: (user) => user.abilities.canViewAuditLog },
  { label: 'Operator', to: '/operator', icon: IconAdjustments, when: (user) => user.abilities.canOperate },
];

/** Ctrl-K finds these as well as the sidebar's. */
const others: Page[] = [
  { label: 'Settings', to: '/settings', icon: IconSettings, when: (user) => user.abilities.canViewSettings },
  {
    label: 'Create new range',
    to: '/launch',
    icon: IconPlus,
    when: (user) => user.abilities.canLaunchRanges,
  },
  {
    label: 'Launch from a file',
    to: '/launch/file',
    icon: IconPlus,
    when: (user) => user.abilities.canLaunchRanges,
  },
  {
    label: 'Import an event',
    to: '/events/a/import',
    icon: IconPlus,
    when: (user) => user.abilities.canViewEvents,
  },
  {
    label: 'Add users',
    to: '/users/add-users',
    icon: IconPlus,
    when: (user) => user.abilities.canViewUserManagement,
  },
  {
    label: 'Create new event',
    to: '/events/a/create',
    icon: IconPlus,
    when: (user) => user.abilities.canViewEvents,
  },
  {
    label: 'Create new scenario',
    to: '/scenarios/create',
    icon: IconPlus,
    when: (user) => user.abilities.canViewTeamSimScenarios,
  },
  { label: 'Hosting', to: '/aws', icon: IconCloudCog, when: (user) => user.HostingSetup.Hosting },
];

const knowledgeBase = ({ KnowledgeBaseUrl: href }: User): Page => ({
  label: 'Knowledge Base',
  to: '/manual',
  href,
  icon: IconHelpCircle,
});

const offeredTo = (user: User, pages: Page[]) => pages.filter(({ when }) => when?.(user) ?? true);

const pagesOf = (entry: Page | Section) => ('pages' in entry ? entry.pages : [entry]);

/** A section is for those who may use its last page. Anyone else gets the bare links. */
export const sidebarEntries = (user: User) =>
  [...sidebar, knowledgeBase(user)].flatMap((entry): (Page | Section)[] => {
    const pages = offeredTo(user, pagesOf(entry));
    return 'pages' in entry && pages.at(-1) === entry.pages.at(-1) ? [{ ...entry, pages }] : pages;
  });

export const allPages = (user: User) =>
  offeredTo(user, [...sidebar.flatMap(pagesOf), knowledgeBase(user), ...others]);

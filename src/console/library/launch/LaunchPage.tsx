import { SimpleGrid, Text, Title } from '@mantine/core';
import {
  type Icon,
  IconArrowRight,
  IconFileCode,
  IconFlag,
  IconSquarePlus,
  IconTemplate,
} from '@tabler/icons-react';
import { Link, type LinkProps } from '@tanstack/react-router';
import { INTRO_RANGE_NAME } from '../../../contract/ranges/lifecycle/endpoints.ts';
import { RangesCrumb } from '../../ranges/lifecycle/RangesCrumb.tsx';
import { PageHeader } from '../../ui/PageHeader.tsx';
import classes from './LaunchPage.module.css';

const kinds: { title: string; to: LinkProps['to']; icon: Icon; text: string }[] = [
  {
    title: INTRO_RANGE_NAME,
    to: '/launch/intro-range',
    icon: IconFlag,
    text: 'An attacker box, a web server and a file server behind it. The quickest way to see what a range is.',
  },
  {
    title: 'Blank Range',
    to: '/launch/new',
    icon: IconSquarePlus,
    text: 'Lay out your own network and subnets, then add the systems that you need.',
  },
  {
    title: 'From a template',
    to: '/launch/template',
    icon: IconTemplate,
    text: 'An identical copy of a range that you or someone else has built and saved.',
  },
  {
    title: 'From a file',
    to: '/launch/file',
    icon: IconFileCode,
    text: 'A range written as YAML, with its scripts and playbooks. The way to keep a lab in git.',
  },
];

export const LaunchPage = () => (
  <>
    <PageHeader parents={<RangesCrumb />} title="New range" description="Choose what to start from." />
    <SimpleGrid cols={{ sm: 2, xl: 4 }}>
      {kinds.map(({ title, to, icon: Glyph, text }) => (
        <Link key={title} to={to} className={classes.kind}>
          <Glyph size={22} />
          <Title order={2} mt="lg">
            {title} <IconArrowRight size={14} />
          </Title>
          <Text c="dimmed" mt={4}>
            {text}
          </Text>
        </Link>
      ))}
    </SimpleGrid>
  </>
);

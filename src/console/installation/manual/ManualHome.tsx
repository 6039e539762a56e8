import { Button, Highlight } from '@mantine/core';
import { IconApi } from '@tabler/icons-react';
import { Link } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { wordsOf } from '../../../contract/fields.ts';
import { counted } from '../../../contract/text.ts';
import { type List, useList } from '../../ui/list.ts';
import { NoMatch } from '../../ui/NoMatch.tsx';
import { PageHeader } from '../../ui/PageHeader.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { SearchBox } from '../../ui/SearchBox.tsx';
import { groups, type ManualPage, type Section } from './contents.ts';
import { searchManual } from './search.ts';
import classes from './Manual.module.css';

const MOST_RESULTS = 40;

const Entry = ({ page, section, children }: { page: ManualPage; section?: Section; children: ReactNode }) => (
  <Link to="/manual/$page" params={{ page: page.name }} hash={section?.anchor} className={classes.entry}>
    <strong>{section ? `${page.title} › ${section.heading}` : page.title}</strong>
    {children}
  </Link>
);

const Contents = () => (
  <div className={classes.groups}>
    {groups.map(({ title, pages }) => (
      <Panel key={title} title={title} flush>
        {pages.map((page) => (
          <Entry key={page.name} page={page}>
            <span className={classes.topics}>
              {page.sections.flatMap(({ depth, heading }) => (depth === 2 ? heading : [])).join(' · ')}
            </span>
          </Entry>
        ))}
      </Panel>
    ))}
  </div>
);

function Results({ list, words }: { list: List; words: string[] }) {
  const found = searchManual(words);
  const shown = found.slice(0, MOST_RESULTS);
  if (found.length === 0) return <NoMatch list={list} />;
  const part = shown.length < found.length ? `The first ${shown.length} of ` : '';
  return (
    <Panel title={part + counted(found.length, 'result')} flush>
      {shown.map(({ page, section, excerpt }) => (
        <Entry key={`${page.name} ${section?.line}`} page={page} section={section}>
          <Highlight component="span" highlight={words} inherit>
            {excerpt}
          </Highlight>
        </Entry>
      ))}
    </Panel>
  );
}

export function ManualHome() {
  const list = useList();
  const words = wordsOf(list.params.search);
  return (
    <>
      <PageHeader
        title="Knowledge Base"
        actions={
          <>
            <SearchBox list={list} label="Search the manual" />
            <Button
              component="a"
              href="/api-docs/"
              target="_blank"
              variant="default"
              leftSection={<IconApi size={16} />}
            >
              API docs
            </Button>
          </>
        }
      />
      {words.length > 0 ? <Results list={list} words={words} /> : <Contents />}
    </>
  );
}

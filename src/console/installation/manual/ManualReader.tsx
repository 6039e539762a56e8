import { Link, Navigate, useParams } from '@tanstack/react-router';
import { PageHeader } from '../../ui/PageHeader.tsx';
import { groups, pageNamed } from './contents.ts';
import { ManualText } from './ManualText.tsx';
import classes from './Manual.module.css';

export function ManualReader() {
  const page = pageNamed(useParams({ from: '/_app/manual/$page' }).page);
  const group = groups.find(({ pages }) => page && pages.includes(page));
  if (!page || !group) return <Navigate to="/manual" replace />;

  return (
    <>
      <PageHeader
        title={page.title}
        parents={
          <Link to="/manual" activeOptions={{ exact: true }}>
            Knowledge Base
          </Link>
        }
      />
      <div className={classes.reader}>
        <article className={classes.article}>
          <ManualText page={page} />
        </article>
        <nav aria-label={group.title} className={classes.outline}>
          <h2>{group.title}</h2>
          <ul>
            {group.pages.map(({ name, title, sections }) => (
              <li key={name}>
                <Link to="/manual/$page" params={{ page: name }}>
                  {title}
                </Link>
                {name === page.name && sections.length > 0 && (
                  <ul>
                    {sections
                      .filter(({ depth }) => depth === 2)
                      .map(({ heading, anchor }) => (
                        <li key={anchor}>
                          <Link
                            to="/manual/$page"
                            params={{ page: name }}
                            hash={anchor}
                            activeOptions={{ includeHash: true }}
                          >
                            {heading}
                          </Link>
                        </li>
                      ))}
                  </ul>
                )}
              </li>
            ))}
          </ul>
        </nav>
      </div>
    </>
  );
}

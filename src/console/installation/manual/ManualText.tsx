import { Link } from '@tanstack/react-router';
import { type ComponentProps, createContext, use } from 'react';
import Markdown, { type Components, type ExtraProps } from 'react-markdown';
import remarkGfm from 'remark-gfm';
import { type ManualPage, targetOf } from './contents.ts';
import prose from '../../ranges/documents/markdown/Markdown.module.css';
import classes from './Manual.module.css';

const Reading = createContext<ManualPage | undefined>(undefined);

function useTarget(address = '') {
  const from = use(Reading);
  return from && targetOf(address, from);
}

function Reference({ href, children }: ComponentProps<'a'>) {
  const { page, anchor, url } = useTarget(href) ?? {};
  if (page)
    return (
      <Link to="/manual/$page" params={{ page: page.name }} hash={anchor}>
        {children}
      </Link>
    );
  if (!url) return children;
  return (
    <a href={url} target="_blank" rel="noreferrer">
      {children}
    </a>
  );
}

const Picture = ({ src, alt }: ComponentProps<'img'>) => <img src={useTarget(src)?.url} alt={alt} />;

function Heading({ node, children }: ComponentProps<'h2'> & ExtraProps) {
  const section = use(Reading)?.sections.find(({ line }) => line === node?.position?.start.line);
  const Tag = section?.depth === 2 ? 'h2' : 'h3';
  return <Tag id={section?.anchor}>{children}</Tag>;
}

const components: Components = {
  a: Reference,
  img: Picture,
  h2: Heading,
  h3: Heading,
  h4: Heading,
  // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- A wide table scrolls, also by keyboard.
  table: ({ children }) => <table tabIndex={0}>{children}</table>,
};

export const ManualText = ({ page }: { page: ManualPage }) => (
  <Reading value={page}>
    <div className={`${prose.markdown} ${classes.text}`}>
      <Markdown remarkPlugins={[remarkGfm]} components={components}>
        {page.body}
      </Markdown>
    </div>
  </Reading>
);

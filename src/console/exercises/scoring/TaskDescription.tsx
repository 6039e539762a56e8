import Markdown, { type Components } from 'react-markdown';
import remarkGfm from 'remark-gfm';
import { blocks } from '../../ranges/documents/markdown/blocks.tsx';
import classes from '../../ranges/documents/markdown/Markdown.module.css';

const components: Components = {
  ...blocks,
  a: ({ href, children }) => (
    <a href={href} target="_blank" rel="noreferrer">
      {children}
    </a>
  ),
};

const plugins = [remarkGfm];

/** HTML is shown as text. Pictures are left out, since loading one would call another site. */
export const TaskDescription = ({ text }: { text: string }) => (
  <div className={classes.markdown} style={{ fontSize: 'inherit' }}>
    <Markdown remarkPlugins={plugins} components={components} disallowedElements={['img']}>
      {text}
    </Markdown>
  </div>
);

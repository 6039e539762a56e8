import { memo, type ReactNode } from 'react';
import Markdown, { type Components } from 'react-markdown';
import remarkGfm from 'remark-gfm';
import { downloadFile } from '../download.ts';
import { useShelf } from '../shelf.ts';
import { blocks } from './blocks.tsx';
import { Image, Video } from './Media.tsx';
import { fileNamed } from './sources.ts';
import { remarkVideos } from './videos.ts';
import classes from './Markdown.module.css';

function Link({ href, id, children }: { href?: string; id?: string; children: ReactNode }) {
  const { owner, Documents: files } = useShelf();
  if (!href) return children;
  const file = fileNamed(files, href);
  if (file) {
    return (
      <button type="button" className={classes.fileLink} onClick={() => void downloadFile(owner, file.ID)}>
        {children}
      </button>
    );
  }
  return (
    <a href={href} id={id} {...(!href.startsWith('#') && { target: '_blank', rel: 'noreferrer' })}>
      {children}
    </a>
  );
}

const components: Components = {
  ...blocks,
  a: Link as Components['a'],
  img: ({ src = '', alt = '', title }) => <Image source={src} alt={alt} title={title} />,
  video: ({ src = '', itemType = '' }) => <Video type={itemType} source={src} />,
};

const plugins = [remarkGfm, remarkVideos];

/** HTML in the text is shown as text, and addresses such as `javascript:` are dropped: no script can run. */
export const MarkdownView = memo(({ text }: { text: string }) => (
  <div className={classes.markdown}>
    <Markdown remarkPlugins={plugins} components={components}>
      {text}
    </Markdown>
  </div>
));

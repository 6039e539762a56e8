import type { Components } from 'react-markdown';

/** What all Markdown shares, in a document, a task or an announcement. */
export const blocks: Components = {
  ul: ({ node: _node, ...props }) => <ul dir="auto" {...props} />,
  ol: ({ node: _node, ...props }) => <ol dir="auto" {...props} />,
  blockquote: ({ children }) => <blockquote dir="auto">{children}</blockquote>,
  table: ({ children }) => (
    // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- it scrolls, so the keyboard must reach it
    <table dir="auto" tabIndex={0}>
      {children}
    </table>
  ),
};

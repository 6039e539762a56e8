import guide from '../../../../docs/people.md?raw';
import { MarkdownView } from '../documents/markdown/MarkdownView.tsx';

/** One section of the guide, so that the help and the docs cannot drift apart. */
export function HelpText({ heading }: { heading: string }) {
  const section = guide.split(/^## /m).find((each) => each.startsWith(heading)) ?? '';
  return <MarkdownView text={section.slice(heading.length)} />;
}

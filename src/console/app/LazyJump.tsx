import { lazy, Suspense, useLayoutEffect, useState } from 'react';

const Jump = lazy(async () => ({ default: (await import('./Jump.tsx')).Jump }));

const BOX = '.mantine-Spotlight-content';

/** People type straight after Ctrl-K. What they type before its box has the focus counts too, as does Enter. */
export function LazyJump({ onClose }: { onClose: () => void }) {
  const [text, setText] = useState('');

  useLayoutEffect(() => {
    function keep(event: KeyboardEvent) {
      const inBox = event.target instanceof Element && event.target.closest(BOX);
      const isEnter = event.key === 'Enter';
      if (inBox || (event.key.length > 1 && !isEnter) || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      if (isEnter) document.querySelector<HTMLElement>(`${BOX} [data-action]`)?.click();
      else setText((typed) => typed + event.key);
    }
    addEventListener('keydown', keep);
    return () => removeEventListener('keydown', keep);
  }, []);

  return (
    <Suspense>
      <Jump text={text} onTextChange={setText} onClose={onClose} />
    </Suspense>
  );
}

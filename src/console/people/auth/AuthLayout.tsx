import { Text, Title } from '@mantine/core';
import { useDocumentTitle } from '@mantine/hooks';
import { type ReactNode, useEffect, useRef } from 'react';
import { Logo } from '../../ui/Logo.tsx';
import classes from './AuthLayout.module.css';

const sayings = [
  ['Ride hard. Fall safely.', 'A tiltyard was where knights practised with real horses and blunted lances.'],
  ['Real machines. Real packets.', 'When a system says it is running, there is a machine that answers.'],
  ['Break it on purpose.', 'Every range is a network of its own, so a mistake here is only a lesson.'],
  ['Practise before it counts.', 'The worst time to read your first packet capture is during an incident.'],
] as const;

const [headline, sentence] = sayings[Math.floor(Math.random() * sayings.length)] ?? sayings[0];

interface Props {
  /** A few characters above the title. */
  eyebrow?: string;
  title: string;
  description?: string;
  children: ReactNode;
}

/** The frame of every page that is seen before signing in. */
export function AuthLayout({ eyebrow, title, description, children }: Props) {
  const main = useRef<HTMLElement>(null);
  // Each of these pages is one short form, which people reach with their hands on the keyboard.
  useEffect(() => {
    const inputs = main.current?.querySelectorAll<HTMLInputElement>('input:not([hidden])') ?? [];
    [...inputs].find(({ value }) => !value)?.focus();
  }, []);
  useDocumentTitle(`${title} · Tiltyard`);
  return (
    <div className={classes.layout}>
      <aside className={classes.side}>
        <Logo />
        <div className={classes.saying}>
          <p className={classes.headline}>{headline}</p>
          <p>{sentence}</p>
        </div>
      </aside>
      <main ref={main} className={classes.main}>
        {eyebrow && (
          <Text ff="monospace" c="dimmed">
            {eyebrow}
          </Text>
        )}
        <Title order={1}>{title}</Title>
        <Text c="dimmed" mt={4} mb="lg">
          {description}
        </Text>
        {children}
      </main>
    </div>
  );
}

import { CloseButton, Text, Title } from '@mantine/core';
import { useLocalStorage } from '@mantine/hooks';
import { useUser } from '../../api/user.ts';
import { IntroSketch } from '../../library/launch/IntroSketch.tsx';
import { ButtonLink } from '../../ui/links.tsx';
import classes from './WelcomeCard.module.css';

export function WelcomeCard() {
  const [dismissed, setDismissed] = useLocalStorage({
    key: `welcome-dismissed:${useUser().Profile.UserId}`,
    defaultValue: false,
    getInitialValueInEffect: false,
  });
  if (dismissed) return null;

  return (
    <section aria-label="Welcome" className={classes.welcome}>
      <div className={classes.text}>
        <Title order={2} fz="xl">
          Welcome to Tiltyard
        </Title>
        <Text c="dimmed" mt={4} mb="md">
          The introductory range is three real machines on two subnets. Launch it, open a terminal on the
          attacker, and look for a way to the file server.
        </Text>
        <ButtonLink to="/launch/intro-range">Launch the introductory range</ButtonLink>
      </div>
      <IntroSketch />
      <CloseButton
        className={classes.close}
        aria-label="Dismiss the welcome"
        onClick={() => setDismissed(true)}
      />
    </section>
  );
}

import { useSessionStorage } from '@mantine/hooks';
import { useEvent } from '../events/queries.ts';

/** The system whose terminal is open beside the event's page. It stays through a change of tab, and a reload. */
export function useDockedSystem() {
  const [id, dock] = useSessionStorage({ key: `terminal of ${useEvent().EventId}`, defaultValue: '' });
  return { id, dock, undock: () => dock('') };
}

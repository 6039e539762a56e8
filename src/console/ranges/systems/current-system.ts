import { createContext, use } from 'react';
import type { System } from '../../../contract/ranges/systems/entities.ts';

export const CurrentSystem = createContext<System | undefined>(undefined);

/** The system of the page, anywhere below `systems/$instanceId`. */
export function useSystem() {
  const system = use(CurrentSystem);
  if (!system) throw new Error('useSystem is for the pages inside SystemLayout');
  return system;
}

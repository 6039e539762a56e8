import { useParams } from '@tanstack/react-router';
import type { Range } from '../../../contract/ranges/lifecycle/entities.ts';

export const listOf = ({ VpcId }: Range) => ({ to: '/labs/$vpcId/apps', params: { vpcId: VpcId } }) as const;

/** The app of the page. Nothing once it is deleted, or no longer this user's to see. */
export function useApp({ LabApps }: Range) {
  const { appId } = useParams({ strict: false });
  return LabApps.find(({ Id }) => Id === appId);
}

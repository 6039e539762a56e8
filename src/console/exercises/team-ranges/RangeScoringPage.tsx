import { useRange } from '../../ranges/lifecycle/queries.ts';
import { EventScope } from '../events/queries.ts';
import { ParticipantScoringPage } from '../scoring/ParticipantScoringPage.tsx';

/** The event's scoring, from within a team's range. */
export const RangeScoringPage = () => (
  <EventScope value={useRange().EventId}>
    <ParticipantScoringPage />
  </EventScope>
);

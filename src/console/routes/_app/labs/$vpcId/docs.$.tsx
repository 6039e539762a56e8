import { createFileRoute } from '@tanstack/react-router';
import { Documents } from '../../../../ranges/documents/Documents.tsx';

export const Route = createFileRoute('/_app/labs/$vpcId/docs/$')({
  component: function RangeDocuments() {
    return <Documents owner={{ vpcId: Route.useParams().vpcId }} />;
  },
});

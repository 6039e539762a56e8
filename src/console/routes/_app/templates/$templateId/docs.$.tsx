import { createFileRoute } from '@tanstack/react-router';
import { Documents } from '../../../../ranges/documents/Documents.tsx';

export const Route = createFileRoute('/_app/templates/$templateId/docs/$')({
  component: function TemplateDocuments() {
    return <Documents owner={{ templateId: Route.useParams().templateId }} />;
  },
});

import { createFileRoute } from '@tanstack/react-router';
import { ImportEventPage } from '../../../../exchange/imports/ImportEventPage.tsx';

export const Route = createFileRoute('/_app/events/a/import')({ component: ImportEventPage });

import { createFileRoute } from '@tanstack/react-router';
import { BlankRangePage } from '../../../library/launch/BlankRangePage.tsx';

export const Route = createFileRoute('/_app/launch/new')({ component: BlankRangePage });

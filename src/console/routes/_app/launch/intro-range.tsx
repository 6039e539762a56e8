import { createFileRoute } from '@tanstack/react-router';
import { IntroRangePage } from '../../../library/launch/IntroRangePage.tsx';

export const Route = createFileRoute('/_app/launch/intro-range')({ component: IntroRangePage });

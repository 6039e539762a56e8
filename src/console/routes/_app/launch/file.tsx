import { createFileRoute } from '@tanstack/react-router';
import { FileRangePage } from '../../../library/range-files/FileRangePage.tsx';

export const Route = createFileRoute('/_app/launch/file')({ component: FileRangePage });

import { createFileRoute } from '@tanstack/react-router';
import { ManualReader } from '../../../installation/manual/ManualReader.tsx';

export const Route = createFileRoute('/_app/manual/$page')({ component: ManualReader });

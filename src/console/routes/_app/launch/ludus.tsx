import { createFileRoute } from '@tanstack/react-router';
import { LudusPage } from '../../../exchange/imports/LudusPage.tsx';

export const Route = createFileRoute('/_app/launch/ludus')({ component: LudusPage });

import { createFileRoute } from '@tanstack/react-router';
import { OperatorsPage } from '../../../installation/operator/OperatorsPage.tsx';

export const Route = createFileRoute('/_app/operator/operators')({ component: OperatorsPage });

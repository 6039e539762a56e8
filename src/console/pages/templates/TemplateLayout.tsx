import { IconAlertTriangle, IconHourglass, IconPencil } from '@tabler/icons-react';
import { useSuspenseQuery } from '@tanstack/react-query';
import { Link, Navigate, Outlet, useMatchRoute, useParams } from '@tanstack/react-router';
import { useEffect } from 'react';
import { launchProblem, type Template } from '../../../contract/library/templates/entities.ts';
import { ExportBundleButton } from '../../exchange/bundles/ExportBundleButton.tsx';
import { isTemplateGone, NO_ACCESS, templateQuery } from '../../library/templates/queries.ts';
import { LaunchButton } from '../../library/templates/TemplateButtons.tsx';
import { visibilityInWords } from '../../library/templates/wording.ts';
import { EmptyState } from '../../ui/EmptyState.tsx';
import { ButtonLink } from '../../ui/links.tsx';
import { PageHeader } from '../../ui/PageHeader.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { RoutedTabs, Tab } from '../../ui/RoutedTabs.tsx';
import { StatusBadge } from '../../ui/StatusBadge.tsx';
import { toast } from '../../ui/toast.ts';

function Gone() {
  useEffect(() => toast.error(NO_ACCESS), []);
  return <Navigate to="/templates" replace />;
}

function NotReady({ template: { State, Failure }, title }: { template: Template; title: string }) {
  const wait =
    State === 'copying'
      ? 'It is being copied to your organisation, which can take up to 5 minutes.'
      : 'Its disks are being saved.';
  return (
    <Panel flush>
      <EmptyState icon={State === 'failed' ? IconAlertTriangle : IconHourglass} title={title}>
        {State === 'failed' ? Failure : `${wait} This page opens by itself when it is ready.`}
      </EmptyState>
    </Panel>
  );
}

export function TemplateLayout() {
  const matchRoute = useMatchRoute();
  const params = useParams({ from: '/_app/templates/$templateId' });
  const { data, error } = useSuspenseQuery(templateQuery(params.templateId));
  if (isTemplateGone(error)) return <Gone />;
  const template = data.Template;
  const problem = launchProblem(template.State);

  const actions = (
    <>
      {template.abilities.canEdit && <ExportBundleButton kind="template" id={template.Id} />}
      {template.abilities.canEdit && (
        <ButtonLink
          to="/templates/$templateId/edit"
          params={params}
          variant="default"
          leftSection={<IconPencil size={15} />}
        >
          Edit
        </ButtonLink>
      )}
      <LaunchButton id={template.Id} name={template.Name} state={template.State} primary />
    </>
  );
  return (
    <>
      <PageHeader
        parents={
          <Link to="/templates" activeOptions={{ exact: true }}>
            Range Templates
          </Link>
        }
        title={template.Name}
        badge={
          <StatusBadge tone={template.IsPublic ? 'info' : 'neutral'}>
            {visibilityInWords(template.IsPublic, template.Shared)}
          </StatusBadge>
        }
        description={template.Description}
        actions={problem ? undefined : actions}
      />
      {problem ? (
        <NotReady template={template} title={problem} />
      ) : (
        <>
          <RoutedTabs label="Template">
            <Tab
              to="/templates/$templateId"
              params={params}
              current={Boolean(matchRoute({ to: '/templates/$templateId/edit' }))}
              activeOptions={{ exact: true }}
            >
              Overview
            </Tab>
            <Tab to="/templates/$templateId/docs/$" params={{ ...params, _splat: '' }}>
              Documents
            </Tab>
          </RoutedTabs>
          <Outlet key={template.Id} />
        </>
      )}
    </>
  );
}

import { useQuery } from '@tanstack/react-query';
import { Loaded } from '../../api/Loaded.tsx';
import { Consequences } from '../../ranges/lifecycle/Consequences.tsx';
import { templateQuery } from './queries.ts';

/** The secrets that go with a template, for the confirmation of sharing or publishing it. */
export const Reveals = ({ templateId }: { templateId: string }) => (
  <Loaded query={useQuery(templateQuery(templateId))} failure="Failed to load template details">
    {({ Template: { Reveals: held }, Documents, Markdown }) => (
      <Consequences
        lines={[
          { label: 'Credentials', tone: 'critical', names: held.Logins },
          { label: 'Values of parameters', tone: 'critical', names: held.Parameters },
          { label: 'Values of playbook variables', tone: 'critical', names: held.PlaybookVariables },
          { label: 'Disks, with every password and key on them', tone: 'warning', names: held.Disks },
          { label: 'Launch scripts', tone: 'warning', names: held.Scripts },
          {
            label: 'Admin documents',
            tone: 'warning',
            names: [
              ...(Markdown.Admin ? ['Admin Readme'] : []),
              ...Documents.filter(({ Access }) => Access === 'admin').map(({ Name }) => Name),
            ],
          },
        ]}
      />
    )}
  </Loaded>
);

import { Box } from '@mantine/core';
import { linkOptions, useNavigate } from '@tanstack/react-router';
import { editTemplate } from '../../../contract/library/templates/endpoints.ts';
import { useEditForm } from '../../api/edit-form.ts';
import { Form } from '../../ui/Form.tsx';
import { ButtonLink } from '../../ui/links.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { useTemplate } from './queries.ts';
import { TemplateFields } from './TemplateFields.tsx';

export function EditTemplatePage() {
  const { Id, Name, Description, Locked } = useTemplate();
  const navigate = useNavigate();
  const overview = linkOptions({ to: '/templates/$templateId', params: { templateId: Id } });
  const form = useEditForm(editTemplate, {
    always: ['id', 'name'],
    stored: { name: Name, description: Description, locked: Locked },
    toInput: (values) => ({ ...values, id: Id }),
    failure: 'Failed to update template',
    success: (_reply, { name }) => `Saved ${name}`,
    onSuccess: () => navigate(overview),
  });
  return (
    <Box maw="var(--form-width)">
      <Panel title="Edit template">
        <Form
          form={form}
          submitLabel="Save"
          secondary={
            <ButtonLink {...overview} variant="default">
              Cancel
            </ButtonLink>
          }
        >
          <TemplateFields form={form} />
        </Form>
      </Panel>
    </Box>
  );
}

import { Select, type SelectProps } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { whyNoChoices } from '../../api/choices.ts';
import { templateQuery, templatesQuery } from '../../library/templates/queries.ts';

interface Props extends SelectProps {
  /** What is stored. The template of a public scenario is in nobody's list. */
  current: { TemplateId?: string; TemplateName?: string };
}

export function TemplateField({ current: { TemplateId, TemplateName = '' }, ...props }: Props) {
  const query = useQuery(templatesQuery);
  const templates = query.data?.templates ?? [];
  const options = templates.map(({ id, name, version }) => ({
    value: id,
    label: name,
    disabled: version === undefined,
  }));
  if (TemplateId && !templates.some(({ id }) => id === TemplateId))
    options.unshift({ value: TemplateId, label: TemplateName, disabled: false });
  return (
    <Select
      label="Template"
      description="Each team's range is launched from it. Without one, there are documents and flags only."
      placeholder="No template"
      searchable
      clearable
      clearButtonProps={{ 'aria-label': 'No template' }}
      nothingFoundMessage={whyNoChoices(query, {
        none: 'No such template',
        failure: 'Failed to load templates',
      })}
      data={options}
      {...props}
    />
  );
}

/** The systems that a flag can be planted on. Nothing without a template. */
export function useTemplateSystems(id: string | undefined) {
  const { data } = useQuery({ ...templateQuery(id ?? ''), enabled: id !== undefined });
  return data?.Template.Systems.filter(({ AdminBox }) => !AdminBox);
}

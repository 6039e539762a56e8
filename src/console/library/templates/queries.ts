import { useSuspenseQuery } from '@tanstack/react-query';
import { redirect, useParams } from '@tanstack/react-router';
import { getTemplate, listTemplates } from '../../../contract/library/templates/endpoints.ts';
import { hasCode } from '../../api/client.ts';
import { apiQuery, load } from '../../api/query.ts';
import { toast } from '../../ui/toast.ts';

const topics = [{ topic: 'library' }];

export const templatesQuery = apiQuery(listTemplates, {}, { topics });

export const templateQuery = (id: string) => apiQuery(getTemplate, { id }, { topics });

export const isTemplateGone = (error: unknown) => hasCode(error, 'template_not_found', 'invalid_input');

export const NO_ACCESS = 'Could not access template';

/** For loaders. A template that cannot be had leads back to the list. */
export async function loadTemplate(id: string, preload: boolean) {
  try {
    return (await load(templateQuery(id))).Template;
  } catch (error) {
    if (!preload)
      toast.error(
        isTemplateGone(error)
          ? NO_ACCESS
          : 'An unexpected error occurred when retrieving template, please try again.',
      );
    throw redirect({ to: '/templates', replace: true });
  }
}

/** The template of the page, anywhere below `/templates/$templateId`. */
export function useTemplate() {
  const { templateId } = useParams({ from: '/_app/templates/$templateId' });
  return useSuspenseQuery(templateQuery(templateId)).data.Template;
}

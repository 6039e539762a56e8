import { useQuery } from '@tanstack/react-query';
import { listImports } from '../../../contract/ranges/images/imports.ts';
import { apiQuery } from '../../api/query.ts';
import { Notice } from '../../ui/Notice.tsx';

const importsQuery = apiQuery(listImports, {}, { topics: [{ topic: 'library' }] });

/** An import outlasts its page, so this is where its owner learns why the image is not in the list. */
export function ImportNotices() {
  const { data } = useQuery(importsQuery);
  return data?.Imports.map(({ ImageId, Name, Failure }) =>
    Failure === undefined ? (
      <Notice key={ImageId} tone="info">
        {Name} is being imported. It will appear under Custom.
      </Notice>
    ) : (
      <Notice key={ImageId} tone="warning" title={`${Name} was not imported`}>
        {Failure}
      </Notice>
    ),
  );
}

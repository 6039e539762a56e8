import { useState } from 'react';
import type { List } from '../../ui/list.ts';
import { MANAGERS_PER_PAGE } from './queries.ts';

/** The managers' table pages by itself, since the URL holds the page of the users' table below it. */
export function useManagersList(search = ''): List {
  const [paging, setPaging] = useState({ page: 1, pageSize: MANAGERS_PER_PAGE });
  return {
    params: { ...paging, search },
    set: ({ page = 1, pageSize = paging.pageSize }) => setPaging({ page, pageSize }),
  };
}

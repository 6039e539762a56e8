import { useNavigate } from '@tanstack/react-router';
import { createContext, use } from 'react';
import type { OutputOf } from '../../../contract/endpoint.ts';
import type { listDocuments } from '../../../contract/ranges/documents/endpoints.ts';
import type { DocumentScope } from '../../../contract/ranges/documents/entities.ts';
import type { Wording } from './wording.ts';

/** The documents on screen, with whose they are. */
export type Shelf = OutputOf<typeof listDocuments> & { owner: DocumentScope; wording: Wording };

export const ShelfContext = createContext<Shelf | undefined>(undefined);

export function useShelf() {
  const shelf = use(ShelfContext);
  if (!shelf) throw new Error('This component belongs inside <Documents>');
  return shelf;
}

type Page = 'markdown' | 'admarkdown' | 'files' | 'files/upload';

/** Link props for another page of the same documents, under whichever route they are shown. */
export const toPage = (page: Page) => ({ to: '.', params: { _splat: page } }) as const;

export function useGoToPage() {
  const navigate = useNavigate();
  return (page: Page) => navigate(toPage(page));
}

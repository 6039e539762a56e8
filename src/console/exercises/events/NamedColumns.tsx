import type { ReactNode } from 'react';
import classes from './NamedColumns.module.css';

/** Around a table whose headers are names that someone typed, which wrap however long they are. */
export const NamedColumns = ({ children }: { children: ReactNode }) => (
  <div className={classes.columns}>{children}</div>
);

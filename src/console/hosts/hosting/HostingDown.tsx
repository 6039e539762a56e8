import { TextLink } from '../../ui/links.tsx';
import { Notice } from '../../ui/Notice.tsx';

export const HostingDown = () => (
  <Notice tone="warning" title="No host is ready">
    Ranges cannot be launched or changed until one is.{' '}
    <TextLink to="/aws" underline="always">
      See why
    </TextLink>
  </Notice>
);

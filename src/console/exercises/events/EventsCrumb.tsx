import { Link } from '@tanstack/react-router';

export const EventsCrumb = ({ to }: { to: '/events/a' | '/events/p' }) => (
  <Link to={to} activeOptions={{ exact: true }}>
    {to === '/events/a' ? 'Manage Events' : 'My Events'}
  </Link>
);

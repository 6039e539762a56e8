import { Link } from '@tanstack/react-router';

export const UsersCrumb = () => (
  <Link to="/users" activeOptions={{ exact: true }}>
    User Management
  </Link>
);

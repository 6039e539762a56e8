import { Link } from '@tanstack/react-router';

export const RangesCrumb = () => (
  <Link to="/labs" activeOptions={{ exact: true }}>
    Ranges
  </Link>
);

import { Outlet } from '@tanstack/react-router';
import { PageHeader } from '../../ui/PageHeader.tsx';
import { RoutedTabs, Tab } from '../../ui/RoutedTabs.tsx';

export const OperatorLayout = () => (
  <>
    <PageHeader
      title="Operator"
      description="How this installation is doing, who uses it, and what they may use."
    />
    <RoutedTabs label="Operator">
      <Tab to="/operator/status">Status</Tab>
      <Tab to="/operator/organisations">Organisations</Tab>
      <Tab to="/operator/operators">Operators</Tab>
      <Tab to="/operator/machine">This machine</Tab>
      <Tab to="/operator/techniques">ATT&CK</Tab>
    </RoutedTabs>
    <Outlet />
  </>
);

import { Center, Text } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { useNavigate } from '@tanstack/react-router';
import { INTRO_RANGE_NAME, launchRange } from '../../../contract/ranges/lifecycle/endpoints.ts';
import { introDomainProblem } from '../../../contract/ranges/network/validation.ts';
import { useApiForm } from '../../api/form.ts';
import { HostChoice } from '../../hosts/hosting/HostChoice.tsx';
import { hostChoicesQuery } from '../../hosts/hosting/queries.ts';
import { MonoInput } from '../../ui/MonoInput.tsx';
import type { Step } from '../../ui/Wizard.tsx';
import { IntroSketch } from './IntroSketch.tsx';
import { LaunchWizard } from './LaunchWizard.tsx';

const introduction = (
  <>
    <Center py="xs">
      <IntroSketch />
    </Center>
    <Text>
      You start on an attacker box with the usual tools. It shares a subnet with a web server. Behind that, on
      an inner subnet, is a file server that only the web server may reach.
    </Text>
    <Text c="dimmed">
      On this machine, launching takes seconds once the images are built. The very first launch waits for
      them, which may take up to 10 minutes, as may a launch on AWS.
    </Text>
  </>
);

export function IntroRangePage() {
  const navigate = useNavigate();
  const form = useApiForm(launchRange, {
    initialValues: { Variables: { domain_name: 'tiltyard.test' }, Host: '' },
    toInput: ({ Variables, Host }) => ({
      type: 'intro' as const,
      Name: INTRO_RANGE_NAME,
      Host: Host || undefined,
      Variables: { domain_name: Variables.domain_name.trim() },
    }),
    validate: ({ Variables }) => ({
      'Variables.domain_name': introDomainProblem(Variables.domain_name.trim()),
    }),
    failure: 'Failed to launch range',
    success: `Launching ${INTRO_RANGE_NAME}`,
    onSuccess: () => navigate({ to: '/labs' }),
  });

  const hosts = useQuery(hostChoicesQuery({ type: 'intro' })).data;
  const steps: Step[] = [
    { title: 'Introduction', fields: [], content: introduction },
    {
      title: 'Domain name',
      fields: ['Variables', 'Host'],
      content: (
        <>
          <Text>
            The systems are named under this domain, which exists only inside the range. Begin with 3 to 63
            letters, digits or hyphens, with no hyphen at either end. Follow that with one or more parts of at
            least 2 letters, each after a dot.
          </Text>
          <MonoInput label="Domain name" {...form.getInputProps('Variables.domain_name')} />
          <HostChoice choices={hosts} {...form.getInputProps('Host')} />
        </>
      ),
    },
  ];
  return <LaunchWizard title={INTRO_RANGE_NAME} form={form} steps={steps} />;
}

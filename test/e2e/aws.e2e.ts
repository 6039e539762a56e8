// The real server, provider and SDK, against the double of AWS. Its instances speak SSH and run nothing.
import { readFile } from 'node:fs/promises';
import { expect } from '@playwright/test';
import { createClient } from '../../src/contract/client.ts';
import { signIn as signInCall } from '../../src/contract/people/auth/endpoints.ts';
import { createImage } from '../../src/contract/ranges/images/custom.ts';
import { getRange } from '../../src/contract/ranges/lifecycle/endpoints.ts';
import { createGateway } from '../../src/providers/aws/connect/gateway.ts';
import { fetchLatePasswords } from '../../src/server/ranges/systems/windows-passwords.ts';
import { type AwsDouble, startAwsDouble } from '../support/aws/double.ts';
import { createStack, runCallBack } from '../support/aws/stacks.ts';
import { OPERATOR } from '../support/installation.ts';
import { finished } from '../support/ranges.ts';
import { expectAccessible } from './support/accessibility.ts';
import { test as base } from './support/base.ts';
import { startStandIn } from './support/stand-in.ts';
import {
  BOOT,
  button,
  confirm,
  expectRefused,
  expectState,
  field,
  heading,
  link,
  signIn,
  systemRow,
} from './support/steps.ts';

const ACCOUNT = '111122223333';

const test = base.extend<{ double: AwsDouble; server: Awaited<ReturnType<typeof startStandIn>> }>({
  async double({}, use) {
    const double = await startAwsDouble();
    await use(double);
    await double.stop();
  },
  async server({ double }, use) {
    const { endpoint, credentials } = double.access;
    // An address that AWS could call back. The browser and the stack both use the one on loopback.
    const settings = {
      url: 'https://range.example.test',
      adminEmail: OPERATOR.email,
      adminPassword: OPERATOR.password,
    };
    const server = await startStandIn(settings, async () => createGateway({ endpoint, credentials }));
    await use(server);
    await server.stop();
  },
  baseURL: ({ server }, use) => use(server.url),
});

test('an account is connected, hosts a range and its template, and is forgotten with nothing left', async ({
  page,
  context,
  double,
  server,
}) => {
  const errors: unknown[] = [];
  context.on('weberror', (error) => errors.push(error.error()));
  await context.route(
    ({ hostname }) => hostname !== '127.0.0.1',
    (route) => route.fulfill({ body: 'AWS console' }),
  );
  const tagged = async () =>
    (await double.inventory({ account: ACCOUNT }))
      .filter(({ tags }) => tags['tiltyard:installation'])
      .map(({ kind }) => kind);
  const rangeAction = (name: string) =>
    page.getByRole('group', { name: 'Range actions' }).getByText(name, { exact: true });
  await page.goto('/settings');
  await signIn(page, OPERATOR);

  await test.step('connect', async () => {
    await link(page, 'Connect AWS').click();
    const opened = context.waitForEvent('page');
    await button(page, 'Connect AWS').click();
    await expect(await opened).toHaveURL(/^https:\/\/us-east-1\.console\.aws\.amazon\.com\/cloudformation/);
    await (await opened).close();
    await expect(page.getByText('Waiting for the stack')).toBeVisible();
    await expectRefused(
      field(page, 'Role ARN'),
      `arn:aws:iam::${ACCOUNT}:role/other`,
      'cannot assume that role',
    );
    await expectAccessible(page);

    const downloaded = page.waitForEvent('download');
    await button(page, 'Download the template').click();
    const template = await readFile(await (await downloaded).path(), 'utf8');
    await runCallBack(template, await createStack(double, ACCOUNT, template), server.url);
    await expect(page.getByText('Connected!')).toBeVisible();
    await expect(link(page, 'Open in CloudFormation')).toHaveAttribute('href', /stackinfo\?stackId=arn/);
  });

  await test.step('launch, once the quota allows it', async () => {
    await double.setQuotas({ addresses: 0 }, { account: ACCOUNT });
    await page.goto('/launch/new');
    await field(page, 'Range Name').fill('Cloud');
    await page.getByRole('radio', { name: 'AWS us-east-1' }).check();
    await button(page, 'Next').click();
    await button(page, 'Next').click();
    await button(page, 'Launch').click();
    await expect(page.getByRole('dialog')).toContainText(/Elastic IPs.* in us-east-1 is 0/);
    await button(page, 'OK').click();

    await double.setQuotas({ addresses: 5 }, { account: ACCOUNT });
    await button(page, 'Launch').click();
    await link(page, 'Open range').click();
    await expect(heading(page, 'Cloud')).toBeVisible();
  });
  const rangePage = /\/labs\/[^/]+/.exec(page.url())![0];

  await test.step('add Windows, after an AMI that is not there', async () => {
    await page.goto(`${rangePage}/addsystem`);
    await field(page, 'Name').fill('dc');
    await page.getByRole('radio', { name: 'Custom AMI' }).check();
    const ami = field(page, 'AMI');
    await expectRefused(ami, 'ami-123', 'Not valid AMI');
    await expectRefused(ami, 'ami-0badbad0', 'AMI is not valid. This account sees no such AMI');
    await ami.fill('ami-00000000000000001');
    await expect(ami).toHaveAccessibleDescription(/^Linux \(debian-12/);

    await page.getByRole('radio', { name: 'Windows Server 2022' }).check();
    await button(page, 'Next').click();
    await page.getByRole('radio', { name: 't3.medium' }).check();
    // $0.06 with the licence, and 30 GB x 0.1 / 730.
    await expect(page.getByText('Running cost: $0.064 per hour')).toBeVisible();
    await button(page, 'Next').click();
    await button(page, 'Launch').click();
    await expectState(systemRow(page, 'dc'), 'running');
    // The first answer is empty, and the schedule that asks again comes only once a minute.
    await fetchLatePasswords(server.services);
    await expect(button(systemRow(page, 'dc'), 'Connect via RDP')).toBeEnabled(BOOT);
    await expectAccessible(page);
  });

  await test.step('snapshot and template', async () => {
    await rangeAction('Snapshots').click();
    await button(page, 'New Snapshot').click();
    await expect(page.getByRole('dialog')).toContainText('The systems run on');
    await field(page, 'Name').fill('Fresh');
    await button(page, 'Take snapshot').click();
    await expectState(page.getByRole('row', { name: 'Fresh' }), 'Ready');

    await page.goto(rangePage);
    await rangeAction('Template').click();
    await field(page, 'Name').fill('Domain');
    await button(page, 'Create template').click();
    await link(page.getByRole('table', { name: 'Templates' }), 'Domain').click(BOOT);
    await expect(page.getByRole('row', { name: 'This machine' })).toContainText(
      'dc runs Windows Server 2022',
    );
    await expect(page.getByRole('row', { name: 'AWS us-east-1' })).toContainText('Ready');
    await expectAccessible(page);
  });

  await test.step('a custom image is priced by what it runs, whatever it is called', async () => {
    const session = await createClient({ baseUrl: server.url })(signInCall, OPERATOR);
    const api = createClient({ baseUrl: server.url, token: session.token });
    const { VpcId, Systems } = await api(getRange, { vpcId: rangePage.split('/')[2]! });
    const { InstanceId } = Systems.find(({ Name }) => Name === 'dc')!;
    await finished(api, api(createImage, { VpcId, InstanceId, Name: 'Controller' }));
    await page.goto(`${rangePage}/addsystem`);
    await field(page, 'Name').fill('dc2');
    await page.getByRole('radio', { name: 'Controller' }).check();
    await button(page, 'Next').click();
    await page.getByRole('radio', { name: 'm5.large' }).check();
    await expect(page.getByText('Running cost: $0.192 per hour')).toBeVisible();
  });

  await test.step('a refusal and a termination are told where people work', async () => {
    await page.goto(rangePage);
    double.faultOf = () => ({ refuse: 'AuthFailure' });
    await button(page, 'Stop dc').click();
    await expect(page.getByText('AWS us-east-1 cannot be used now')).toBeVisible();
    await expect(page.getByText(/^Waiting for AWS us-east-1. AWS refused the credentials/)).toBeVisible();
    await expectAccessible(page);
    await link(page.getByRole('note'), 'Hosting').click();
    await expect(heading(page, 'Hosting')).toBeVisible();
    await expect(page.getByRole('note')).toContainText('AWS refused the credentials');
    await expect(page.getByText('Connected!')).toBeHidden();
    double.faultOf = undefined;
    await expect(page.getByText('Connected!')).toBeVisible();

    await button(page, 'Forget').click();
    // A t3.micro and 30 GB. The stopped Windows system is billed for its disk alone.
    await expect(page.getByRole('dialog')).toContainText(
      'us-east-1: 1 running instance, 30 GB of disks, 1 Elastic IP, 3 AMIs. That is over $0.015 per hour.',
      BOOT,
    );
    await expectAccessible(page);
    await button(page, 'Cancel').click();

    await page.goto(rangePage);
    await expectState(systemRow(page, 'dc'), 'stopped');
    const instances = await double.instances({ account: ACCOUNT });
    await double.terminate(instances.find(({ windows }) => windows)!.id, { account: ACCOUNT });
    await expectState(systemRow(page, 'dc'), 'terminated');
    await expectAccessible(page);
    await button(page, 'Start dc').click();
    await confirm(page, 'Start');
    await expectState(systemRow(page, 'dc'), 'running');
  });

  await test.step('delete the range, which leaves only the AMIs of the template and the image', async () => {
    await page.goto(`${rangePage}/settings/delete`);
    await button(page, 'Delete Range').click();
    await confirm(page, 'Delete Range', 'Cloud');
    await expect.poll(tagged, BOOT).toEqual(['image', 'image', 'snapshot', 'snapshot']);
    await page.goto('/aws');
    await button(page, 'Sweep').click();
    await expect(page.getByText('Nothing is left over')).toBeVisible(BOOT);
    await expectAccessible(page);
  });

  await test.step("a restore's pause stands above every page until it is resumed", async () => {
    await server.services.installation.change({ paused: ['aws'] });
    await server.services.aws.sync();
    await expect(page.getByText('AWS is paused', { exact: true })).toBeVisible();
    await expect(page.getByText('Connected!')).toBeHidden();
    await expectAccessible(page);
    await button(page, 'Resume AWS').click();
    await confirm(page, 'Resume');
    await expect(page.getByText('Connected!')).toBeVisible();
    await expect(page.getByText('AWS is paused')).toHaveCount(0);
  });

  await test.step('forget', async () => {
    await page.goto('/settings');
    await expect(page.getByRole('region', { name: 'AWS Account' })).toContainText(ACCOUNT);
    await button(page, 'Forget').click();
    await expect(page.getByRole('dialog')).toContainText('Nothing that Tiltyard made stays behind', BOOT);
    double.faultOf = () => ({ refuse: 'AuthFailure' });
    await page.getByRole('dialog').getByRole('textbox').fill(ACCOUNT);
    await button(page.getByRole('dialog'), 'Forget').click();
    await expect(page.getByText('so it stays connected')).toBeVisible();
    await button(page, 'Cancel').click();
    double.faultOf = undefined;
    await expect(button(page, 'Forget and leave')).toBeVisible();
    await button(page, 'Forget').click();
    await expect(page.getByRole('dialog')).toContainText('1 template and 1 image', BOOT);
    await confirm(page, 'Forget', ACCOUNT);
    await expect(link(page, 'Connect AWS')).toBeVisible();
    expect(await tagged()).toEqual([]);
  });
  expect(errors).toEqual([]);
});

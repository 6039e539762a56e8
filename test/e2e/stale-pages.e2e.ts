import { expect, type Page } from '@playwright/test';
import { streamChanges } from '../../src/contract/changes.ts';
import { type Endpoint, toRequest } from '../../src/contract/endpoint.ts';
import {
  createEvent,
  getEvent,
  updateEvent,
  updateEventFlags,
} from '../../src/contract/exercises/events/endpoints.ts';
import { getJoinLink, setJoinLink } from '../../src/contract/exercises/events/joining.ts';
import { getEventInjects, updateEventInjects } from '../../src/contract/exercises/injects/endpoints.ts';
import { createScenario, updateScenario } from '../../src/contract/exercises/scenarios/endpoints.ts';
import { updateTeamRangeSettings } from '../../src/contract/exercises/team-ranges/endpoints.ts';
import { editTemplate } from '../../src/contract/library/templates/endpoints.ts';
import { createApiKey } from '../../src/contract/people/auth/account.ts';
import { signIn } from '../../src/contract/people/auth/endpoints.ts';
import { getUser, inviteUsers, updateUser } from '../../src/contract/people/users/endpoints.ts';
import { saveApp } from '../../src/contract/ranges/apps/endpoints.ts';
import { saveRangeSettings } from '../../src/contract/ranges/lifecycle/settings.ts';
import { saveDhcp, saveSubnet } from '../../src/contract/ranges/network/endpoints.ts';
import { saveLaunchPlaybooks } from '../../src/contract/ranges/playbooks/endpoints.ts';
import { saveScript } from '../../src/contract/ranges/scripts/endpoints.ts';
import { saveCredentials, saveSystemInfo } from '../../src/contract/ranges/systems/settings.ts';
import { hashPassword } from '../../src/server/people/auth/password-hash.ts';
import { OPERATOR } from '../support/installation.ts';
import { playOf, sendPlaybook } from '../support/playbooks.ts';
import { blankRange, finished } from '../support/ranges.ts';
import { templateOf } from '../support/templates.ts';
import { expectAccessible } from './support/accessibility.ts';
import { test } from './support/stand-in-operator.ts';
import { button, field, inHours, submitAndRead } from './support/steps.ts';

// Without the change stream, a page hears of nothing until it asks.
test.beforeEach(({ context }) => context.route(`**/api/${streamChanges.path}`, () => {}));

/** Fills one field and saves its form. Resolves to what was sent. */
async function edit(page: Page, label: string, value: string, endpoint: Endpoint) {
  await field(page, label).fill(value);
  return submitAndRead(page.locator('form', { has: field(page, label) }), endpoint);
}

async function open(page: Page, address: string, label: string) {
  await page.goto(address);
  await expect(field(page, label)).toBeVisible();
}

test('Edit User restores neither a role nor a permission', async ({ page, api }) => {
  const [{ VpcId: kept }, { VpcId: revoked }] = [
    await blankRange(api, { Name: 'Kept' }),
    await blankRange(api),
  ];
  const { invites } = await api(inviteUsers, { emails: 'sam@example.com', manager: true });
  const { userId } = invites[0]!;

  await open(page, `/users/edit-user/${userId}`, 'Name');
  await api(updateUser, { userId, isManager: false, ranges: [{ vpcId: kept }, { vpcId: revoked }] });
  expect(await edit(page, 'Name', 'Sam', updateUser)).toEqual({ userId, name: 'Sam' });

  await open(page, `/users/edit-user/${userId}`, 'Name');
  await field(page, 'Permission on Kept').selectOption('edit');
  await api(updateUser, { userId, ranges: [{ vpcId: kept }] });
  await submitAndRead(page.locator('form'), updateUser);
  expect(await api(getUser, { userId })).toMatchObject({
    name: 'Sam',
    isManager: false,
    ranges: [{ vpcId: kept, permission: 'edit' }],
  });
});

test("an event's forms send what changed, and report a conflict", async ({ page, api }) => {
  const { EventId: eventId } = await api(createEvent, { name: 'Cup', start: inHours(1), end: inHours(2) });
  const settings = `/events/a/${eventId}/settings`;
  const form = page.locator('form', { has: field(page, 'Name') });

  await open(page, settings, 'Name');
  await api(updateEvent, { eventId, privateScoring: true, end: inHours(5) });
  expect(await edit(page, 'Name', ' Final ', updateEvent)).toEqual({ eventId, name: ' Final ' });
  await expect(field(page, 'Private scoring')).toBeChecked();
  await expect(field(page, 'Name')).toHaveValue('Final');

  for (const [choice, name] of [
    ['Load theirs', 'Theirs'],
    ['Keep mine', 'Mine'],
  ] as const) {
    await field(page, 'Name').fill('Mine');
    await field(page, 'Description').fill(choice);
    const theirs = choice === 'Load theirs' ? 'Theirs' : 'Theirs again';
    await api(updateEvent, { eventId, name: theirs });
    await button(form, 'Save').click();
    await expect(field(page, 'Name')).toHaveAccessibleDescription('Someone else has changed this too');
    expect((await api(getEvent, { eventId })).Name).toBe(theirs);
    if (choice === 'Load theirs') await expectAccessible(page);
    await button(page, choice).click();
    await submitAndRead(form, updateEvent);
    expect(await api(getEvent, { eventId })).toMatchObject({ Name: name, Description: choice });
  }

  await api(setJoinLink, { eventId, enabled: true });
  await open(page, `/events/a/${eventId}/participants`, 'Team size limit');
  await api(setJoinLink, { eventId, enabled: false });
  await edit(page, 'Team size limit', '7', setJoinLink);
  const joining = await api(getJoinLink, { eventId });
  expect([joining.TeamSizeLimit, joining.JoinCode]).toEqual([7, undefined]);
});

test("a range's forms leave newer settings alone", async ({ page, api }) => {
  const range = await blankRange(api);
  const { VpcId } = range;
  const InstanceId = await range.add({ Name: 'web', Attacker: true });
  const [lab, system] = [`/labs/${VpcId}`, { VpcId, InstanceId }];

  await finished(api, api(saveRangeSettings, { VpcId, Internet: true }));
  await open(page, `${lab}/settings/general`, 'Name');
  await finished(api, api(saveRangeSettings, { VpcId, Internet: false }));
  expect(await edit(page, 'Name', 'Lab', saveRangeSettings)).toEqual({ VpcId, Name: 'Lab' });

  await open(page, `${lab}/systems/${InstanceId}`, 'Name');
  await finished(api, api(saveSystemInfo, { ...system, Attacker: false }));
  expect(await edit(page, 'Name', 'Shop', saveSystemInfo)).toEqual({ ...system, Name: 'Shop' });

  await open(page, `${lab}/settings/dhcp`, 'Domain name');
  await finished(api, api(saveDhcp, { VpcId, DhcpOptions: { DnsServers: '10.10.0.53' } }));
  await edit(page, 'Domain name', 'lab.test', saveDhcp);
  expect((await range.read()).DhcpParams).toEqual({ Domain: 'lab.test', DnsServers: ['10.10.0.53'] });

  await open(page, `${lab}/settings/subnets/${range.front}`, 'Name');
  await finished(api, api(saveSubnet, { VpcId, SubnetId: range.front, Subnet: { Inbound: [] } }));
  expect(await edit(page, 'Name', 'DMZ', saveSubnet)).toMatchObject({ Subnet: { Name: 'DMZ', Inbound: [] } });

  await open(page, `${lab}/systems/${InstanceId}/credentials`, 'Username');
  await api(saveCredentials, {
    ...system,
    Console: { Protocol: 'SSH', Username: 'root', DisableCopy: true },
  });
  expect(await edit(page, 'Username', 'sam', saveCredentials)).toMatchObject({
    Console: { DisableCopy: true },
  });

  await api(saveScript, { ...system, Source: 'one' });
  await open(page, `${lab}/settings/scripts/${InstanceId}`, 'Script');
  await api(saveScript, { ...system, Source: 'theirs' });
  await field(page, 'Script').fill('mine');
  await button(page, 'Save script').click();
  await button(page, 'Keep mine').click();
  expect(await edit(page, 'Script', 'both', saveScript)).toMatchObject({ Source: 'both' });

  const { AppId } = await api(saveApp, { VpcId, AppName: 'Shop', Url: 'http://web/', Attacker: true });
  await open(page, `${lab}/apps/${AppId}/edit`, 'Name');
  await api(saveApp, { VpcId, AppId, Attacker: false });
  expect(await edit(page, 'Description', 'Ours', saveApp)).toEqual({ VpcId, AppId, AppDesc: 'Ours' });

  const id = await templateOf(api, VpcId);
  await open(page, `/templates/${id}/edit`, 'Name');
  await api(editTemplate, { id, name: 'Theirs', locked: true });
  expect(await edit(page, 'Description', 'Ours', editTemplate)).toEqual({
    id,
    name: 'Theirs',
    description: 'Ours',
  });

  const { ScenarioId } = await api(createScenario, { name: 'Worm' });
  await open(page, `/scenarios/${ScenarioId}/settings`, 'Name');
  await api(updateScenario, { id: ScenarioId, containsMalware: true });
  expect(await edit(page, 'Name', 'Grub', updateScenario)).toEqual({ id: ScenarioId, name: 'Grub' });

  const { EventId: eventId } = await api(createEvent, {
    name: 'Cup',
    start: inHours(1),
    end: inHours(2),
  });
  await api(updateEvent, { eventId, templateId: id });
  await api(updateTeamRangeSettings, { eventId, internet: true });
  await open(page, `/events/a/${eventId}/ranges`, 'Launch all ranges');
  await api(updateTeamRangeSettings, { eventId, internet: false });
  await field(page, 'Launch all ranges').selectOption('5');
  expect(await submitAndRead(page.locator('form'), updateTeamRangeSettings)).toEqual({
    eventId,
    launchLeadMinutes: 5,
  });
});

test("a tab whose sign-in has become someone else's reloads, and writes nothing", async ({
  page,
  context,
  api,
  server,
}) => {
  const other = { email: 'kim@example.com', password: OPERATOR.password };
  const { userId } = (await api(inviteUsers, { emails: other.email })).invites[0]!;
  await server.db
    .updateTable('users')
    .set({
      name: 'Kim',
      passwordHash: await hashPassword(other.password),
      isPending: false,
      passwordExpiresAt: null,
    })
    .where('id', '=', userId)
    .execute();
  async function signInElsewhere(person: typeof other) {
    const { url, body } = toRequest(signIn, person);
    await context.request.post(url, { data: body, failOnStatusCode: true });
  }
  const profile = page.getByRole('region', { name: 'Profile' });

  await page.goto('/settings');
  await button(page, 'Edit name').click();
  await field(page, 'Name').fill('Renamed');
  await signInElsewhere(other);
  await button(page, 'Save').click();
  await expect(profile).toContainText(other.email);
  expect((await api(getUser, { userId })).name).toBe('Kim');

  // This time the tab makes no call: it is told by the one that opens.
  await signInElsewhere(OPERATOR);
  await (await context.newPage()).goto('/labs');
  await expect(profile).toContainText(OPERATOR.email);
});

test('two authors edit one list of flags, and one of injects', async ({ page, api }) => {
  const { EventId: eventId } = await api(createEvent, { name: 'Cup', start: inHours(1), end: inHours(2) });
  const flag = (Name: string) => ({ Name, CorrectAnswers: ['x'] });
  await api(updateEventFlags, { eventId, flags: [flag('Gate'), flag('Vault')] });
  const flags = async () => (await api(getEvent, { eventId })).Flags!;
  const [gate, vault] = await flags();

  await page.goto(`/events/a/${eventId}/flags`);
  await button(page, 'Edit').click();
  await field(page.getByRole('region', { name: 'Flag 1' }), 'Points').fill('50');
  await api(updateEventFlags, { eventId, flags: [gate!, { ...vault!, Value: 70 }, flag('Moat')] });
  await submitAndRead(page.locator('form'), updateEventFlags);
  expect(await flags()).toMatchObject([
    { FlagId: gate!.FlagId, Value: 50 },
    { FlagId: vault!.FlagId, Value: 70 },
    { Name: 'Moat' },
  ]);

  await api(updateEventInjects, { eventId, injects: [{ Name: 'Storm', Announcement: 'Rain' }] });
  const injects = async () => (await api(getEventInjects, { eventId })).Injects;
  const [storm] = await injects();
  await page.goto(`/events/a/${eventId}/injects`);
  await button(page, 'Edit Storm').click();
  await api(updateEventInjects, {
    eventId,
    injects: [
      { ...storm!, Minute: 30 },
      { Name: 'Calm', Announcement: 'Sun' },
    ],
  });
  await edit(page, 'Announcement', 'Hail', updateEventInjects);
  expect(await injects()).toMatchObject([
    { InjectId: storm!.InjectId, Minute: 30, Announcement: 'Hail' },
    { Name: 'Calm' },
  ]);
});

test('a playbook is added to the latest list of those that run at launch', async ({ page, api, server }) => {
  const range = await blankRange(api);
  const system = { VpcId: range.VpcId, InstanceId: await range.add() };
  const caller = { url: server.url, token: (await api(createApiKey, { name: 'Uploads' })).Key };
  const { PlaybookId } = await sendPlaybook(caller, playOf('Theirs', [{ ping: null }]));
  await sendPlaybook(caller, playOf('Mine', [{ ping: null }]));

  await page.goto(`/labs/${system.VpcId}/systems/${system.InstanceId}/playbooks/catalog`);
  await button(page, 'Run Mine at launch').click();
  await api(saveLaunchPlaybooks, { ...system, Playbooks: [{ PlaybookId }] });
  await submitAndRead(page.getByRole('dialog'), saveLaunchPlaybooks);
  expect((await range.system(system.InstanceId)).LaunchPlaybooks).toMatchObject([
    { Name: 'Theirs' },
    { Name: 'Mine' },
  ]);
});

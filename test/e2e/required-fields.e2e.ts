// Each form is sent with only what it needs. The forms of signing in, passwords, MFA, joining, AWS, the parent
// platform and imported images are sent in their own files.
import { expect, type Locator, type Page } from '@playwright/test';
import { exportScenario, importBundle } from '../../src/contract/exchange/bundles/endpoints.ts';
import { createEvent, updateEvent, updateEventFlags } from '../../src/contract/exercises/events/endpoints.ts';
import { setJoinLink } from '../../src/contract/exercises/events/joining.ts';
import {
  addParticipant,
  addTeam,
  importParticipants,
  moveParticipant,
  renameTeam,
} from '../../src/contract/exercises/events/teams.ts';
import { updateEventInjects } from '../../src/contract/exercises/injects/endpoints.ts';
import { createScenario, updateScenario } from '../../src/contract/exercises/scenarios/endpoints.ts';
import {
  freezeScores,
  giveAward,
  pauseEvent,
  resumeEvent,
} from '../../src/contract/exercises/scoring/control.ts';
import { submitFlag } from '../../src/contract/exercises/scoring/endpoints.ts';
import {
  createOrganisation,
  inviteManager,
  listOrganisations,
  setEgressAllowed,
  setLocalPrices,
  setOperator,
  updateOrganisation,
} from '../../src/contract/installation/operator/endpoints.ts';
import { launchRangeFile } from '../../src/contract/library/range-files/endpoints.ts';
import {
  createTemplate,
  editTemplate,
  listTemplates,
  shareTemplate,
} from '../../src/contract/library/templates/endpoints.ts';
import { createApiKey, updateOwnName } from '../../src/contract/people/auth/account.ts';
import { inviteUsers, updateUser } from '../../src/contract/people/users/endpoints.ts';
import { addPermissions } from '../../src/contract/people/users/permissions.ts';
import { saveApp } from '../../src/contract/ranges/apps/endpoints.ts';
import { createImage } from '../../src/contract/ranges/images/custom.ts';
import { launchRange } from '../../src/contract/ranges/lifecycle/endpoints.ts';
import { saveRangeSettings } from '../../src/contract/ranges/lifecycle/settings.ts';
import { saveDhcp, saveSubnet } from '../../src/contract/ranges/network/endpoints.ts';
import { listOperations } from '../../src/contract/ranges/operations/endpoints.ts';
import { uploadPlaybook } from '../../src/contract/ranges/playbooks/endpoints.ts';
import { saveParameters, saveScript } from '../../src/contract/ranges/scripts/endpoints.ts';
import { takeSnapshot } from '../../src/contract/ranges/snapshots/endpoints.ts';
import { addSystem } from '../../src/contract/ranges/systems/endpoints.ts';
import {
  saveCredentials,
  saveSystemInfo,
  saveSystemNetwork,
  saveSystemSpecs,
} from '../../src/contract/ranges/systems/settings.ts';
import { createVpnConfig } from '../../src/contract/ranges/vpn/endpoints.ts';
import { fetchBundle } from '../support/bundles.ts';
import { OPERATOR } from '../support/installation.ts';
import { playOf } from '../support/playbooks.ts';
import { SMALL_RANGE } from '../support/range-files.ts';
import { blankRange } from '../support/ranges.ts';
import { test } from './support/stand-in-operator.ts';
import { button, field, inHours, submitAndRead } from './support/steps.ts';

type Fill = Record<string, string> | ((form: Locator) => Promise<unknown>);

interface Case {
  /** The button that opens the form. */
  open?: string;
  /** The label of a field in it, on a page with several forms. */
  having?: string;
  fill?: Fill;
}

const fileOf = (name: string, content: string | Buffer) => (form: Locator) =>
  form
    .locator('input[type=file]')
    .first()
    .setInputFiles({ name, mimeType: 'text/plain', buffer: Buffer.from(content) });

function formsOn(page: Page) {
  return (address: string, endpoint: { path: string }, { open, having, fill = {} }: Case = {}) =>
    test.step(`${endpoint.path} at ${address}`, async () => {
      if (!page.url().endsWith(address)) await page.goto(address);
      if (open) await button(page, open).click();
      const forms = page.locator('form', { has: having ? field(page, having) : undefined });
      const form = open ? forms.last() : forms;
      if (typeof fill === 'function') await fill(form);
      else for (const [label, value] of Object.entries(fill)) await field(form, label).fill(value);
      await submitAndRead(form, endpoint);
    });
}

const next = (form: Locator) => button(form, 'Next').click();

const choose = (label: string, option: string | RegExp) => async (form: Locator) => {
  await form.getByRole('combobox', { name: label }).click();
  await form.page().getByRole('option', { name: option }).click();
};

test("a range's forms", async ({ page, api }) => {
  const send = formsOn(page);
  const range = await blankRange(api);
  const { VpcId } = range;
  const InstanceId = await range.add();
  const [lab, system] = [`/labs/${VpcId}`, `/labs/${VpcId}/systems/${InstanceId}`];
  const settled = () =>
    expect
      .poll(async () => (await api(listOperations, { vpcId: VpcId })).Operations.map(({ Status }) => Status))
      .not.toContain('running');

  await page.goto(`${lab}/docs/files/upload`);
  await fileOf('map.txt', 'North')(page.locator('form'));
  await button(page, 'Upload').click();
  await expect(page.getByRole('row', { name: /map\.txt/ })).toBeVisible();

  await send(`${lab}/settings/general`, saveRangeSettings);
  await send(`${lab}/settings/dhcp`, saveDhcp);
  await send(`${lab}/settings/subnets/create`, saveSubnet, { fill: { Name: 'DMZ' } });
  await send(`${lab}/settings/scripts/${InstanceId}`, saveScript, { fill: { Script: 'true' } });
  await send(`${lab}/settings/scripts`, saveParameters, {
    open: 'Add parameter',
    fill: { 'Name of parameter 1': 'SITE' },
  });
  await send(`${lab}/apps/new`, saveApp, { fill: { Name: 'Shop', URL: 'http://box/' } });
  await send(`${lab}/vpn`, createVpnConfig, { open: 'New VPN Config', fill: { Name: 'Laptop' } });
  await send(system, saveSystemInfo);
  await send(`${system}/credentials`, saveCredentials);
  await send(`${system}/credentials`, saveCredentials, { open: 'Add Credential', fill: { Username: 'sam' } });
  await send(`${system}/network`, saveSystemNetwork);
  await settled();
  await send(`${system}/specs`, saveSystemSpecs, { fill: { 'Disk size (GB)': '50' } });
  await settled();
  await send(`${system}/image`, createImage);
  await settled();
  await send(`${lab}/snapshots/full`, takeSnapshot, { open: 'New Snapshot', fill: { Name: 'First' } });
  await settled();
  await send(`${lab}/settings/template`, createTemplate);
  await settled();
  await send(`${lab}/addsystem`, addSystem, {
    async fill(form) {
      await field(form, 'Name').fill('Mail');
      await form.getByRole('radio', { name: /^debian-light/ }).check();
      await next(form);
      await form.getByRole('radio', { name: /^small/ }).check();
      await next(form);
    },
  });

  await send('/users/add-users', inviteUsers, { fill: { 'Email addresses': 'ada@example.com' } });
  await send(`${lab}/permissions/add-users`, addPermissions, {
    async fill(form) {
      await choose('Users', /ada@/)(form);
      await page.keyboard.press('Escape');
    },
  });

  const { id } = (await api(listTemplates, {})).templates[0]!;
  await send(`/templates/${id}/edit`, editTemplate);
  await send(`/templates/${id}`, shareTemplate, { fill: { 'Share by email': 'kim@example.org' } });
  await send(`/launch/${id}`, launchRange);
});

test('the forms that launch and import', async ({ page, api }) => {
  const send = formsOn(page);
  await send('/launch/new', launchRange, {
    async fill(form) {
      await field(form, 'Range Name').fill('Blank');
      await next(form);
      await next(form);
    },
  });
  await send('/launch/intro-range', launchRange, { fill: next });
  await send('/launch/file', launchRangeFile, {
    async fill() {
      await fileOf('lab.yaml', SMALL_RANGE)(page.locator('main'));
      await expect(page.getByRole('table', { name: 'Changes' })).toBeVisible();
    },
  });
  await send('/playbooks', uploadPlaybook, {
    open: 'Add playbook',
    fill: fileOf('site.yml', playOf('Ping', [{ ping: null }])),
  });

  await send('/scenarios/create', createScenario, { fill: { Name: 'Worm' } });
  const { ScenarioId } = await api(createScenario, { name: 'Grub' });
  await send(`/scenarios/${ScenarioId}/settings`, updateScenario);
  const bundle = await fetchBundle(await api(exportScenario, { id: ScenarioId }));
  await send('/scenarios', importBundle, { open: 'Import bundle', fill: fileOf('grub.tiltyard', bundle) });
});

test("an event's forms", async ({ page, api }) => {
  const send = formsOn(page);
  await send('/events/a/create', createEvent, { fill: { Name: 'Later' } });

  const { EventId: eventId } = await api(createEvent, { name: 'Cup', start: inHours(-1), end: inHours(2) });
  const at = (tab: string) => `/events/a/${eventId}/${tab}`;
  await send(at('settings'), updateEvent);
  await send(at('flags'), updateEventFlags, { open: 'Add Flag' });
  await send(at('injects'), updateEventInjects, {
    open: 'Add inject',
    fill: { Name: 'Storm', Announcement: 'Rain' },
  });

  const people = at('participants');
  const inDialog = (open: string, having: string, value: string) => ({
    open,
    having,
    fill: { [having]: value },
  });
  await send(people, setJoinLink);
  await send(people, addTeam, inDialog('Add Team', 'Team name', 'Pilots'));
  await send(people, renameTeam, inDialog('Edit name of Pilots', 'Team name', 'Crew'));
  await send(people, addParticipant, inDialog('Add a member to Crew', 'Email', OPERATOR.email));
  await send(people, importParticipants, inDialog('Paste a list', 'Addresses and teams', 'lee@example.com'));
  await button(page, 'Done').click();
  await send(people, moveParticipant, {
    open: 'Change team of lee@example.com',
    fill: choose('New team', 'Crew'),
  });

  await send(at('scoring'), giveAward, {
    open: 'Award or penalise Crew',
    fill: { Points: '5', Reason: 'Style' },
  });
  await send(at('scoring'), freezeScores, { open: 'Freeze scores' });
  await send(`/events/p/${eventId}/scoring`, submitFlag, { fill: { Flag: 'flag-to-find' } });
  await api(pauseEvent, { eventId });
  await send(at('scoring'), resumeEvent, { open: 'Resume event' });
});

test("an account's and the operator's forms", async ({ page, api }) => {
  const send = formsOn(page);
  await send('/settings', updateOwnName, { open: 'Edit name' });
  await send('/settings', createApiKey, { open: 'New API key', fill: { Name: 'Script' } });

  const { userId } = (await api(inviteUsers, { emails: 'pat@example.com' })).invites[0]!;
  await send(`/users/edit-user/${userId}`, updateUser);
  await send('/operator/operators', setOperator, { fill: { 'Email of an account': OPERATOR.email } });
  await send('/operator/machine', setLocalPrices, { having: 'small' });
  await send('/operator/machine', setEgressAllowed, { having: 'Addresses and networks' });
  await send('/operator/organisations', createOrganisation, {
    open: 'New organisation',
    fill: { Name: 'College', 'Email of its first manager': 'max@example.com' },
  });
  const { OrganisationId } = (await api(listOrganisations, { search: 'College' })).Organisations[0]!;
  const organisation = `/operator/organisations/${OrganisationId}`;
  await send(organisation, updateOrganisation, { having: 'Name' });
  const invitee = "A new or pending manager's email";
  await send(organisation, inviteManager, { having: invitee, fill: { [invitee]: 'eve@example.com' } });
});

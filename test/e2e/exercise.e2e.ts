import { expect, type Page } from '@playwright/test';
import { createEvent, deleteEvent, updateEvent } from '../../src/contract/exercises/events/endpoints.ts';
import { setJoinLink } from '../../src/contract/exercises/events/joining.ts';
import {
  createScenario,
  deleteScenario,
  updateScenario,
  updateScenarioFlags,
} from '../../src/contract/exercises/scenarios/endpoints.ts';
import { deleteTemplate } from '../../src/contract/library/templates/endpoints.ts';
import { saveApp } from '../../src/contract/ranges/apps/endpoints.ts';
import { HOUR_MS } from '../support/events.ts';
import { blankRange } from '../support/ranges.ts';
import { dynamicFlag, TARGET } from '../support/team-ranges.ts';
import { templateOf } from '../support/templates.ts';
import { expectAccessible } from './support/accessibility.ts';
import { signedOut, test } from './support/fixtures.ts';
import { BOOT, button, confirm, expectState, field, link, rangeTile } from './support/steps.ts';
import { terminalOn } from './support/terminal.ts';

const TASKS = [
  { ...dynamicFlag('Read the note', 'echo "{{FLAG}}" >/root/note'), Value: 10 },
  { ...dynamicFlag('Open the vault', 'echo "{{FLAG}}" >/root/vault'), Value: 30 },
];

async function connect(page: Page) {
  await expect(button(page, 'Connect')).toBeEnabled(BOOT);
  await button(page, 'Connect').click();
  const terminal = terminalOn(page);
  await terminal.expectConnected();
  return terminal;
}

async function submit(page: Page, flag: string) {
  await field(page, 'Flag').fill(flag);
  const judged = page.waitForResponse('**/events/submit');
  await button(page, 'Submit Flag').click();
  return (await (await judged).json()).FlagStatus;
}

test('two teams play an event from its scenario to the final scoreboard', async ({
  page,
  api,
  browser,
  baseURL,
}) => {
  const source = await blankRange(api);
  await source.add({ Name: 'spare', Attacker: true });
  await source.add({ Name: 'desk', Attacker: true, IpAddress: TARGET });
  await api(saveApp, { VpcId: source.VpcId, AppName: 'Intranet', Url: 'http://desk/', Attacker: true });
  await api(saveApp, { VpcId: source.VpcId, AppName: 'Cameras', Url: 'http://desk:81/' });
  const { ScenarioId: id } = await api(createScenario, { name: 'Heist' });
  const templateId = await templateOf(api, source.VpcId);
  await api(updateScenario, { id, templateId, participantSystemId: TARGET });
  await api(updateScenarioFlags, { id, flags: TASKS });
  const hoursOn = (hours: number) => new Date(Date.now() + hours * HOUR_MS).toISOString();
  const { EventId: eventId } = await api(createEvent, {
    name: 'Heist night',
    scenarioId: id,
    start: hoursOn(1),
    end: hoursOn(2),
  });
  const { JoinCode: code } = await api(setJoinLink, { eventId, enabled: true });

  async function playerOf(team: string) {
    const context = await browser.newContext({ ...signedOut, baseURL });
    const account = { name: `${team} player`, email: `${team}@${eventId}.test`, password: 'Tilt-yard-1' };
    await context.request.post('/api/join', {
      data: { code, account, teamName: team },
      failOnStatusCode: true,
    });
    const own = await context.newPage();
    await own.goto(`/events/p/${eventId}/systems`);
    await expect(own.getByText('Event has not started.')).toBeVisible();
    return own;
  }
  const [blue, red] = [await playerOf('Blue'), await playerOf('Red')];

  await test.step('the manager rehearses with the first team, who stay out until the start', async () => {
    await page.goto(`/events/a/${eventId}/ranges`);
    await button(page, 'Rehearse').click();
    await expect(page.getByText('All teams will fit')).toBeVisible(BOOT);
    await expect(rangeTile(page, 'Blue')).toContainText('2 of 2 flags');
    await expectState(rangeTile(page, 'Red'), 'Not launched');
    await field(page, 'Teams may reset their own systems').check();
    await button(page, 'Save').click();
    await expect(page.getByText('Saved the rules for the ranges')).toBeVisible();
    await expectAccessible(page);
    await expect(button(blue, 'Connect')).toBeHidden();
    await api(updateEvent, { eventId, start: hoursOn(-0.1) });
  });

  await test.step('the other team launches its own range', async () => {
    await expect(red.getByText('Ready to get started? Launch your range now')).toBeVisible();
    await button(red, 'Launch').click();
    await expect(red.getByText('Launching your range...')).toBeVisible();
    await expectState(rangeTile(page, 'Red'), 'Ready');
    await expect(red.getByRole('table', { name: 'Applications' }).getByRole('link')).toHaveText(['Intranet']);
  });

  await test.step('each reads its own flags in the terminal beside the tasks', async () => {
    const [blues, reds] = [await connect(blue), await connect(red)];
    expect((await reds.run('hostname -s')).output).toBe('desk');
    const blueNote = (await blues.run('cat /root/note')).output;
    expect(await submit(red, blueNote)).toBe('incorrect');
    expect(await submit(blue, blueNote)).toBe('new');
    expect(await submit(red, (await reds.run('cat /root/note; rm /root/vault')).output)).toBe('new');
    await expect(red.getByText('1 of 2 solved')).toBeVisible();
    await expectAccessible(red);

    await link(red, 'Systems').click();
    await button(red, 'Close the terminal').click();
    await button(red, 'Reset desk').click();
    await confirm(red, 'Reset');
    await expect(button(red, 'Reset range')).toBeEnabled(BOOT);
    expect(await submit(red, (await (await connect(red)).run('cat /root/vault')).output)).toBe('new');
  });

  await test.step('the manager watches a player and joins in, and the player sees it', async () => {
    const opened = page.waitForEvent('popup');
    await link(rangeTile(page, 'Blue'), 'Watch Blue player on desk').click();
    const [managers, blues] = [terminalOn(await opened), terminalOn(blue)];
    const strip = blue.getByRole('log', { name: 'Watchers' });
    await expect(strip).toContainText('is watching');
    await expect(managers.screen).toContainText(
      await blues.run('echo stuck-$$').then(({ output }) => output),
    );
    await expectAccessible(blue);

    await managers.page.getByText('Join', { exact: true }).click();
    await expect(strip).toContainText('has joined and can type');
    await managers.expectConnected();
    // Only the player's terminal may answer a program's question: here, where the cursor is.
    const answers = await managers.run(
      String.raw`stty -echo; printf '\e[6n'; read -rt 1 -d x all; stty echo; echo "$all" | tr -cd R`,
    );
    expect(answers.output).toBe('R');
    await managers.page.close();
    await expect(strip).toContainText('looked in on this terminal and left');
  });

  await test.step("the manager opens a team's range, ends the event and deletes the ranges", async () => {
    await link(rangeTile(page, 'Red'), 'Open').click();
    await expect(page.getByText('Cyber Range Exercise of Red')).toBeVisible();
    await link(page, 'Scoring').click();
    await expect(page.getByRole('table', { name: 'Leaderboard' })).toContainText(/Red\s*40/);

    await api(updateEvent, { eventId, end: hoursOn(0) });
    await expect(blue.getByText('Event has ended.')).toBeVisible();
    await page.goto(`/events/a/${eventId}/ranges`);
    await button(page, 'Delete all').click();
    await confirm(page, 'Delete', 'Heist night');
    for (const team of ['Blue', 'Red']) await expectState(rangeTile(page, team), 'Not launched');
  });

  await blue.goto(`/scoreboard/${eventId}`);
  await expect(blue.getByRole('list', { name: 'Leaderboard' }).getByRole('listitem')).toHaveText([
    /Red.*40/,
    /Blue.*10/,
  ]);

  for (const player of [blue, red]) await player.context().close();
  await api(updateEvent, { eventId, end: hoursOn(1) });
  await api(deleteEvent, { eventId });
  await api(deleteScenario, { id });
  await api(deleteTemplate, { id: templateId });
});

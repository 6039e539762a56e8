import * as templates from '../../../src/contract/library/templates/endpoints.ts';
import * as images from '../../../src/contract/ranges/images/custom.ts';
import * as scripts from '../../../src/contract/ranges/scripts/endpoints.ts';
import * as snapshots from '../../../src/contract/ranges/snapshots/endpoints.ts';
import { finished } from '../../support/ranges.ts';
import { snapshotOf, templateOf } from '../../support/templates.ts';
import { expectation, inRange, onRange, type Role, type World } from '../world.ts';

const NOT_CREATORS: Role[] = ['outsider', 'noAccess', 'limited', 'viewer', 'editor'];
const onTemplate = { allowed: 'creator', hiddenFrom: NOT_CREATORS } as const;
const repeatable = { readOnly: true } as const;
const notFromTemplate = { passesWith: 'wrong_state', readOnly: true } as const;

const withSnapshot = (kind: 'full' | 'system') => async (world: World) => {
  const { VpcId, InstanceId } = await world.range();
  return {
    VpcId,
    SnapId: await snapshotOf(world.people.creator.call, VpcId, kind === 'system' ? InstanceId : undefined),
  };
};

const withTemplate =
  <const Fields>(fields: Fields) =>
  async (world: World) => ({
    id: await templateOf(world.people.creator.call, (await world.range()).VpcId),
    ...fields,
  });

async function withScript(world: World) {
  const input = await inRange({ Source: 'true' })(world);
  return { ...input, scriptId: (await world.people.creator.call(scripts.saveScript, input)).ScriptId };
}

export default [
  expectation(snapshots.takeSnapshot, {
    ...onRange('viewer'),
    input: inRange({ CustomerName: 'New' }),
    ...repeatable,
  }),
  expectation(snapshots.previewRevert, {
    ...onRange('viewer'),
    input: inRange({ SnapId: 'original' }),
    ...repeatable,
  }),
  expectation(snapshots.revertToSnapshot, { ...onRange('editor'), input: inRange({ SnapId: 'original' }) }),
  expectation(snapshots.deleteSystemSnapshot, { ...onRange('editor'), input: withSnapshot('system') }),
  expectation(snapshots.deleteFullSnapshot, { ...onRange('editor'), input: withSnapshot('full') }),

  expectation(scripts.listScripts, { ...onRange('editor'), input: inRange({}), ...repeatable }),
  expectation(scripts.saveScript, {
    ...onRange('editor'),
    input: inRange({ Source: 'true' }),
    ...repeatable,
  }),
  expectation(scripts.runScript, { ...onRange('editor'), input: withScript }),
  expectation(scripts.deleteScript, { ...onRange('editor'), input: inRange({}), ...repeatable }),
  expectation(scripts.getScriptOutput, { ...onRange('editor'), input: withScript, ...repeatable }),
  expectation(scripts.saveParameters, {
    ...onRange('editor'),
    input: async (world) => ({ ...(await inRange({})(world)), Parameters: [] }),
    ...repeatable,
  }),

  expectation(images.createImage, { ...onRange('creator'), input: inRange({ Name: 'New' }), ...repeatable }),
  expectation(images.deleteImage, {
    allowed: 'creator',
    hiddenFrom: ['outsider'],
    async input(world) {
      const { call } = world.people.creator;
      return finished(call, call(images.createImage, await inRange({ Name: 'Old' })(world)));
    },
  }),

  expectation(templates.createTemplate, {
    ...onRange('creator'),
    input: inRange({ name: 'New' }),
    ...repeatable,
  }),
  expectation(templates.listTemplates, {
    allowed: ['outsider', 'creator', 'manager', 'operator'],
    input: () => ({}),
  }),
  expectation(templates.getTemplate, { ...onTemplate, input: withTemplate({}) }),
  expectation(templates.editTemplate, {
    ...onTemplate,
    input: withTemplate({ name: 'Other' }),
    ...repeatable,
  }),
  expectation(templates.deleteTemplate, { ...onTemplate, input: withTemplate({}) }),
  expectation(templates.shareTemplate, {
    ...onTemplate,
    input: withTemplate({ shared: true }),
    ...repeatable,
  }),
  expectation(templates.revokeTemplateAccess, {
    ...onTemplate,
    async input(world) {
      const input = await withTemplate({ email: 'someone@example.test' })(world);
      await world.people.creator.call(templates.shareTemplate, { id: input.id, emails: [input.email] });
      return input;
    },
  }),
  expectation(templates.previewUpdate, { ...onRange('editor'), input: inRange({}), ...notFromTemplate }),
  expectation(templates.updateRange, { ...onRange('editor'), input: inRange({}), ...notFromTemplate }),
];

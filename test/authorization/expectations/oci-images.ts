import * as api from '../../../src/contract/ranges/images/endpoints.ts';
import * as imports from '../../../src/contract/ranges/images/imports.ts';
import { expectation, type Role } from '../world.ts';

const creators = { allowed: ['outsider', 'creator', 'manager', 'operator'] as Role[], readOnly: true };

export default [
  expectation(api.validateImageReference, { ...creators, input: () => ({ AMI: 'app:1' }) }),
  expectation(imports.checkImport, { ...creators, input: () => ({ Contents: 'disk' as const, Bytes: 1 }) }),
  expectation(imports.importImage, {
    ...creators,
    input: () => ({ Name: 'App', Contents: 'container' as const }),
    passesWith: 'unsupported_media_type',
  }),
  expectation(imports.listImports, { ...creators, input: () => ({}) }),
  expectation(imports.getImport, {
    ...creators,
    input: () => ({ ImageId: 'cimg-none' }),
    passesWith: 'not_found',
  }),
];

import { expect, test } from 'vitest';
import { availabilityOf, powerSummary, runningCost, runtimeInBrief, runtimeInFull } from './summaries.ts';

test('power is dated by the earliest system that is on, else by the latest that is off', () => {
  const off = [1, 4].map((LastChange) => ({ EC2State: 'stopped', LastChange }) as const);
  const on = [3, 2].map((LastChange) => ({ EC2State: 'running', LastChange }) as const);
  expect(powerSummary([...off, ...on])).toEqual({ power: 'ON', at: 2 });
  expect(powerSummary(off)).toEqual({ power: 'OFF', at: 4 });
  expect(powerSummary([])).toBeUndefined();
});

test('cost is the rounded sum, and only when every system has one', () => {
  const priced = [0, 0.1, 0.2].map((Cost) => ({ Cost }));
  expect(runningCost(priced)).toBe(0.3);
  expect(runningCost([...priced, {}])).toBeUndefined();
});

test('time remaining', () => {
  expect([59, 60, 90, 6030].map(runtimeInBrief)).toEqual(['59 minutes', '1 hour', '1.5 hours', '101 hours']);
  expect(runtimeInFull(121)).toBe('2 hours 1 minute');
});

test.each([
  [0, 3, 'High'],
  [0, 4, 'Medium'],
  [6, 0, 'Low'],
  [8, 0, 'Low'],
  [9, 8, 'None'],
])('with %d of 8 GB and %d of 8 vCPU in use, availability is %s', (ram, vcpu, status) => {
  expect(availabilityOf({ RAM: { usage: ram, limit: 8 }, vCPU: { usage: vcpu, limit: 8 } })?.status).toBe(
    status,
  );
});

test('a resource with no limit is left out, and a limit of 0 leaves none', () => {
  expect(availabilityOf({ RAM: { usage: 1 }, vCPU: { usage: 1 } })).toBeUndefined();
  expect(availabilityOf({ RAM: { usage: 1 }, vCPU: { usage: 1, limit: 0 } })).toEqual({
    limited: [{ unit: 'vCPU', limit: 0, remaining: 0 }],
    status: 'None',
  });
});

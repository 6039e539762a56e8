import type { Watcher } from '../../../contract/connect/terminals/entities.ts';
import { listInWords } from '../../../contract/text.ts';

export const namesOf = (watchers: Watcher[]) => [...new Set(watchers.map(({ Name }) => Name))];

/** `Ada has joined and can type. Grace is watching.` */
export function describeWatchers(watchers: Watcher[]) {
  const joined = namesOf(watchers.filter(({ Mode }) => Mode === 'join'));
  const watching = namesOf(watchers).filter((name) => !joined.includes(name));
  const sentence = (people: string[], one: string, many: string) =>
    people.length === 0 ? [] : [`${listInWords(people)} ${people.length === 1 ? one : many}.`];
  return [
    ...sentence(joined, 'has joined and can type', 'have joined and can type'),
    ...sentence(watching, 'is watching', 'are watching'),
  ].join(' ');
}

import { shortened } from '../../../contract/text.ts';
import { fileRefusal } from '../../platform/files/yaml.ts';

const SUBJECTS_SHOWN = 500;
const FAULTS_DESCRIBED = 20;

/** What an import has to say: faults, any one of which refuses it, and notes on what it could not carry over. */
export function createFindings() {
  const faults: string[] = [];
  const notes = new Map<string, Set<string>>();
  return {
    /** `place` names file, line and field. Finding a line can take a walk, so it may be put off. */
    fault(place: string | (() => string), message: string) {
      const shown = faults.length < FAULTS_DESCRIBED;
      faults.push(shown ? `${typeof place === 'string' ? place : place()}: ${message}` : '');
    },

    refuseIfFaulty() {
      if (faults.length > 0) throw fileRefusal(faults);
    },

    /** Notes with one message become one warning, which lists their subjects. */
    note(message: string, subject?: string) {
      const subjects = notes.get(message) ?? new Set();
      notes.set(message, subject ? subjects.add(shortened(subject, 200)) : subjects);
    },

    warnings: () =>
      Array.from(notes, ([message, subjects]) => {
        const more = subjects.size - SUBJECTS_SHOWN;
        const listed = [...subjects].slice(0, SUBJECTS_SHOWN).join('; ');
        return listed ? `${message}: ${listed}${more > 0 ? `; and ${more} more` : ''}` : message;
      }),
  };
}

export type Findings = ReturnType<typeof createFindings>;

export const refusalOf = (place: string, message: string) => fileRefusal([`${place}: ${message}`]);

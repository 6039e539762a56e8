import { Text } from '@mantine/core';
import type { CSSProperties } from 'react';
import { ATTACK_CREDIT } from '../../../contract/exercises/flags/techniques.ts';
import type { Report } from '../../../contract/exercises/scoring/report.ts';
import { Panel } from '../../ui/Panel.tsx';
import classes from './Report.module.css';

export const Matrix = ({ tactics }: { tactics: Report['Tactics'] }) => (
  <Panel
    title="ATT&CK matrix"
    description="The techniques that were practised, and how many of their tasks were solved."
  >
    <div className={classes.matrix}>
      {tactics.map(({ Name: tactic, Techniques }) => (
        <div key={tactic}>
          <h3>{tactic}</h3>
          <ul aria-label={tactic}>
            {Techniques.map(({ Id, Name, Achieved, Possible }) => (
              <li key={Id} style={{ '--share': Achieved / (Possible || 1) } as CSSProperties}>
                <small>
                  <span>{Id}</span> <span>{`${Achieved} of ${Possible}`}</span>
                </small>
                {Name}
              </li>
            ))}
          </ul>
        </div>
      ))}
    </div>
    <Text c="dimmed" size="xs" mt="sm">
      {ATTACK_CREDIT}
    </Text>
  </Panel>
);

import { Button, Stack, Title } from '@mantine/core';
import type { FormErrors } from '@mantine/form';
import { IconCheck } from '@tabler/icons-react';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { Form, type Submittable } from './Form.tsx';
import { Panel } from './Panel.tsx';
import classes from './Wizard.module.css';

export interface Step {
  title: string;
  /** The fields that must be valid before the next step. A problem with one brings this step back. */
  fields: string[];
  content: ReactNode;
  /** Runs once the step is valid, to suggest values for the next. */
  onNext?: () => void;
}

interface Props {
  /** For a wizard that is not its page's only subject. */
  title?: string;
  /** What `useApiForm` returns. */
  form: Submittable & {
    errors: FormErrors;
    validate: () => { errors: FormErrors };
    setErrors: (errors: FormErrors) => void;
    done: boolean;
  };
  steps: Step[];
  submitLabel: string;
  /** Replaces the label after success, until a field changes. */
  doneLabel: string;
  /** A link out of the wizard. */
  exit: ReactNode;
}

const errorsOf = (step: Step | undefined, errors: FormErrors) =>
  Object.entries(errors).filter(([path]) => step?.fields.includes(path.split('.')[0] ?? ''));

export function Wizard({ title, form, steps, submitLabel, doneLabel, exit }: Props) {
  const [index, setIndex] = useState(0);
  const firstWrong = steps.findIndex((each) => errorsOf(each, form.errors).length > 0);
  if (firstWrong >= 0 && firstWrong < index) setIndex(firstWrong);

  const step = steps[index];
  const isLast = index === steps.length - 1;

  const content = useRef<HTMLDivElement>(null);
  useEffect(() => {
    content.current?.querySelector<HTMLElement>('input:not([readonly], [type=radio]:not(:checked))')?.focus();
  }, [index]);

  function next() {
    const errors = errorsOf(step, form.validate().errors);
    form.setErrors(Object.fromEntries(errors));
    if (errors.length > 0) return;
    step?.onNext?.();
    setIndex(index + 1);
  }

  const finalLabel = form.done ? doneLabel : submitLabel;
  const secondary = (
    <>
      <div className={classes.exit}>{exit}</div>
      {index > 0 && (
        <Button variant="default" onClick={() => setIndex(index - 1)}>
          Back
        </Button>
      )}
    </>
  );
  return (
    <div className={classes.wizard} data-single={steps.length === 1 || undefined}>
      <div hidden={steps.length === 1}>
        {title && (
          <Title order={2} mt="sm">
            {title}
          </Title>
        )}
        <ol aria-label="Steps" className={classes.steps}>
          {steps.map((each, position) => (
            <li key={each.title} aria-current={position === index ? 'step' : undefined}>
              <span className={classes.number}>
                {position < index ? <IconCheck size={12} /> : position + 1}
              </span>
              {each.title}
            </li>
          ))}
        </ol>
      </div>
      <Panel title={step?.title}>
        <Form
          form={{ ...form, submit: isLast ? form.submit : next }}
          submitLabel={isLast ? finalLabel : 'Next'}
          submitDisabled={isLast && form.done}
          secondary={secondary}
        >
          <Stack key={index} ref={content}>
            {step?.content}
          </Stack>
        </Form>
      </Panel>
    </div>
  );
}

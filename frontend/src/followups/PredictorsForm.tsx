import { useState } from "preact/hooks";
import { type Assignment, isPanel, type Method, type PredictorsSpec } from "../api";
import { Field, SelectField } from "../parts/fields";
import { AssignmentField } from "./AssignmentField";
import { FollowupForm, type FormProps } from "./FollowupForm";
import { Picks } from "./Picks";
import { columnsOf, nameOf, type Pick, readings } from "./picks";

const METHODS: Record<Method, [title: string, explanation: string]> = {
  ml: [
    "Three steps, ML correction",
    "Assigns people to the classes as they are, and corrects the regression for wrong assignments by maximum likelihood (ML).",
  ],
  bch: [
    "Three steps, BCH correction",
    "Corrects for wrong assignments by weighting people, after Bolck, Croon and Hagenaars (BCH).",
  ],
  uncorrected: [
    "Three steps, uncorrected",
    "Takes each assignment as certain, which understates the effects. Only for comparison.",
  ],
  two_step: [
    "Two steps",
    "Refits the model with the predictors, and holds the profiles as they are.",
  ],
  one_step: [
    "One step",
    "Refits the whole model with the predictors. The profiles may change, and it takes longer.",
  ],
};
const REFITS: Method[] = ["two_step", "one_step"];

type Target = "both" | NonNullable<PredictorsSpec["on"]>[number];

export function PredictorsForm(props: FormProps) {
  const { analysis, nClasses, columns } = props;
  const { spec, result } = analysis;
  const panel = isPanel(spec);
  const isWide = panel && !(result && isPanel(result.spec) && result.spec.wave);
  const methods = panel ? REFITS : (Object.keys(METHODS) as Method[]);
  const usual = panel ? "two_step" : "ml";
  const [picks, setPicks] = useState<Pick[]>([]);
  const [method, setMethod] = useState<Method>(usual);
  const [assignment, setAssignment] = useState<Assignment>("modal");
  const [target, setTarget] = useState<Target>("both");
  const [starts, setStarts] = useState("");
  const used = columnsOf(picks);

  const asked: PredictorsSpec = {
    kind: "predictors",
    n_classes: nClasses,
    predictors: columnsOf(picks.filter(({ waves }) => !waves)),
    varying: Object.fromEntries(
      picks.flatMap((pick) => (pick.waves ? [[nameOf(pick, picks), pick.waves]] : [])),
    ),
    method,
    ...(!REFITS.includes(method) && { assignment }),
    ...(target !== "both" && { on: [target] }),
    ...(method === "one_step" && starts && { starts: Number(starts) }),
    ...readings(picks),
  };

  return (
    <FollowupForm
      {...{ ...props, used }}
      title={panel ? "Who starts where, and who moves?" : "Who is in which class?"}
      purpose={
        panel
          ? `See how other columns change the odds of each first state and of each move. By default the states stay as you chose them.${isWide ? "" : " A column that changes between visits is used as it is at each wave."}`
          : "See how other columns, such as age or sex, change the odds of being in each class. By default the classes stay as you chose them, and the results allow for doubt about who is in which."
      }
      action="Test the predictors"
      spec={used.length > 0 && !used.includes("") && asked}
      advanced={
        <>
          <SelectField<Method>
            label="Method"
            hint={METHODS[method][1]}
            value={method}
            options={methods.map((each) => [
              each,
              METHODS[each][0] + (each === usual ? " (default)" : ""),
            ])}
            onChange={setMethod}
          />
          {!REFITS.includes(method) && (
            <AssignmentField value={assignment} onChange={setAssignment} />
          )}
          {panel && (
            <SelectField<Target>
              label="The predictors act on"
              hint="A move depends on the predictors at the wave that it leads to."
              value={target}
              options={[
                ["both", "The first state and the moves"],
                ["initial", "The first state only"],
                ["transitions", "The moves only"],
              ]}
              onChange={setTarget}
            />
          )}
          {method === "one_step" && (
            <Field label="Random starts" hint="How often the search for the best fit starts anew.">
              <input
                type="number"
                min={1}
                placeholder="Adaptive"
                value={starts}
                onInput={(event) => setStarts(event.currentTarget.value)}
              />
            </Field>
          )}
        </>
      }
    >
      <Picks
        {...{ columns, picks }}
        label="Predictors"
        prompt="Tick the columns that may tell people apart. They are tested together."
        waves={isWide && result && "waves" in result ? result.waves : undefined}
        onChange={setPicks}
      />
    </FollowupForm>
  );
}

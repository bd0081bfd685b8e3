import { useState } from "preact/hooks";
import { type Assignment, isPanel, type OutcomesSpec } from "../api";
import { nouns } from "../format";
import { SelectField } from "../parts/fields";
import { AssignmentField } from "./AssignmentField";
import { FollowupForm, type FormProps } from "./FollowupForm";
import { Picks } from "./Picks";
import { columnsOf, type Pick, readings } from "./picks";

type Options = Required<OutcomesSpec>;

export function OutcomesForm(props: FormProps) {
  const { analysis, nClasses, columns } = props;
  const { spec, result } = analysis;
  const [outcomes, setOutcomes] = useState<Pick[]>([]);
  const [covariates, setCovariates] = useState<Pick[]>([]);
  const [assignment, setAssignment] = useState<Assignment>("modal");
  const [slopes, setSlopes] = useState<Options["slopes"]>("equal");
  const [by, setBy] = useState<Options["by"]>("last_state");
  const [fitted, setFitted] = useState<"apart" | "jointly">("apart");
  const picks = [...outcomes, ...covariates];
  const used = columnsOf(picks);
  const { one, many } = nouns(spec);
  const hasChains = result && "waves" in result && result.chains.length > 1;
  const canJoin = outcomes.filter(({ reading }) => reading === "continuous").length > 1;
  const besides = (taken: Pick[]) =>
    columns.filter(({ name }) => !taken.some(({ column }) => column.name === name));

  const asked: OutcomesSpec = {
    kind: "outcomes",
    n_classes: nClasses,
    outcomes: columnsOf(outcomes),
    adjust_for: columnsOf(covariates),
    slopes: covariates.length ? slopes : "equal",
    joint: canJoin && fitted === "jointly",
    assignment,
    by,
    ...readings(picks),
  };

  return (
    <FollowupForm
      {...{ ...props, used }}
      title={`How do the ${many} differ in other ways?`}
      purpose={`Compare the ${isPanel(spec) ? "states at the last wave" : many} on columns that are not in the model, such as later health or income. A person’s ${one} is never certain, so plain averages would blur the differences. The BCH method (Bolck, Croon and Hagenaars) corrects for that.`}
      action="Compare the outcomes"
      spec={outcomes.length > 0 && asked}
      advanced={
        <>
          <AssignmentField value={assignment} onChange={setAssignment} />
          {covariates.length > 0 && (
            <SelectField<Options["slopes"]>
              label="Effects of what is adjusted for"
              value={slopes}
              options={[
                ["equal", `The same in every ${one}`],
                ["varying", `Different in each ${one}`],
              ]}
              onChange={setSlopes}
            />
          )}
          {canJoin && (
            <SelectField<typeof fitted>
              label="Outcomes that are numbers"
              hint="In one model they are also tested together, and whoever has one counts for all."
              value={fitted}
              options={[
                ["apart", "Each by itself"],
                ["jointly", "In one model"],
              ]}
              onChange={setFitted}
            />
          )}
        </>
      }
    >
      <Picks
        label="Outcomes"
        prompt="Tick the columns to compare. A number is compared by its mean, and categories by their shares."
        columns={besides(covariates)}
        picks={outcomes}
        onChange={setOutcomes}
      />
      {hasChains && (
        <SelectField<Options["by"]>
          label="Compare people by"
          value={by}
          options={[
            ["last_state", "Their state at the last wave"],
            ["chain", "Their chain: the way that they move"],
          ]}
          onChange={setBy}
        />
      )}
      <details class="adjust">
        <summary>
          Adjust for other columns{covariates.length > 0 && `: ${columnsOf(covariates).join(", ")}`}
        </summary>
        <Picks
          label="Adjust for"
          prompt={`Tick columns such as age, to compare the ${many} as if they were alike in these.`}
          columns={besides(outcomes)}
          picks={covariates}
          onChange={setCovariates}
        />
      </details>
    </FollowupForm>
  );
}

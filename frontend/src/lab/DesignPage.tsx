import { useMutation, useQuery } from "@tanstack/preact-query";
import { useState } from "preact/hooks";
import { useLocation } from "preact-iso";
import { fileName, save } from "../export/files";
import { Field } from "../parts/fields";
import { FileButton } from "../parts/FileButton";
import { Icon } from "../parts/Icon";
import { ErrorNotice } from "../parts/Notice";
import { Page } from "../parts/Page";
import { Unavailable } from "../parts/Unavailable";
import { LAB } from "../urls";
import { type Design, studyApi, studyQueries } from "./api";
import { finished, FIRST_DESIGN } from "./design";
import { FittingForm, SamplesForm } from "./FittingForm";
import { PopulationForm } from "./PopulationForm";
import { StartStudy } from "./StartStudy";

/** The form starts from a built-in design, that of an earlier study, or a small example. */
export function DesignPage() {
  const { built_in, study } = useLocation().query;
  const source = study ? studyQueries.design(study) : studyQueries.builtIn(built_in ?? "");
  const given = Boolean(study ?? built_in);
  const { data, error } = useQuery({ ...source, enabled: given });
  if (given && !data) return <Unavailable error={error} />;
  return <DesignForm key={study ?? built_in} first={data ?? FIRST_DESIGN} />;
}

function DesignForm({ first }: { first: Design }) {
  const [design, onChange] = useState(first);
  const loading = useMutation({ mutationFn: readDesign, onSuccess: onChange });
  const saveFile = () =>
    save(
      new Blob([JSON.stringify(finished(design), null, 2)], { type: "application/json" }),
      fileName(`${design.title} design`, "json"),
    );
  return (
    <Page title="Design a study" parent={LAB}>
      <div class="page-heading">
        <div>
          <h1>Design a study</h1>
          <p>Say what the truth is. The study counts how often each index finds it.</p>
        </div>
        <div class="buttons">
          <FileButton label="Load a design" accept=".json" onFile={loading.mutate} />
          <button class="button small" onClick={saveFile}>
            <Icon name="download" /> Save the design
          </button>
        </div>
      </div>
      <ErrorNotice error={loading.error} />
      <div class="design">
        <PopulationForm {...{ design, onChange }} />
        <div class="stack">
          <SamplesForm {...{ design, onChange }} />
          <FittingForm {...{ design, onChange }} />
        </div>
      </div>
      <div class="card design-bar">
        <Field label="Title">
          <input
            type="text"
            maxLength={200}
            placeholder="Simulation study"
            value={design.title}
            onInput={(event) => onChange({ ...design, title: event.currentTarget.value })}
          />
        </Field>
        <StartStudy study={{ design: finished(design) }} label="Run the study" />
      </div>
    </Page>
  );
}

async function readDesign(file: File) {
  try {
    const design = await studyApi.expand(JSON.parse(await file.text()) as object);
    if (!design.class_shares.length) throw new Error("It describes no population.");
    return design;
  } catch (cause) {
    const reason = cause instanceof SyntaxError ? "It is not JSON." : (cause as Error).message;
    throw new Error(`“${file.name}” cannot be used as a design. ${reason}`, { cause });
  }
}

import { useQuery } from "@tanstack/preact-query";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Bootstrap } from "../analysis/Bootstrap";
import {
  type Analysis,
  classesOf,
  type Column,
  isActive,
  isFitting,
  isPanel,
  type Model,
  onlyModel,
  type Topic,
} from "../api";
import { PairButton } from "../comparison/PairButton";
import { TakeAway } from "../export/TakeAway";
import { Followups } from "../followups/Followups";
import { classCount, nouns } from "../format";
import { ModelStudies } from "../lab/ModelStudies";
import { Notice } from "../parts/Notice";
import { queries } from "../queries";
import { Sections } from "../report/Sections";
import { analysisUrl, modelUrl } from "../urls";
import { Classes } from "./Classes";
import { Evidence } from "./Evidence";
import { Profiles } from "./Profiles";
import { Steps } from "./Steps";
import { isStep, type ModelView, type Step, tabsOf } from "./topics";

interface Props {
  analysis: Analysis;
  nClasses?: number;
  topic?: ModelView;
  colours: string[];
  columns: Column[];
}

/** One model in depth, or all of them side by side. */
export function ModelSection(props: Props) {
  const { analysis, topic } = props;
  const { spec } = analysis;
  const only = onlyModel(analysis);
  const nClasses = props.nClasses ?? only;
  const section = useRef<HTMLElement>(null);

  // Bring the model into view, unless the user is flipping through models from within it.
  useLayoutEffect(() => {
    if (props.nClasses === undefined || section.current?.contains(document.activeElement)) return;
    section.current?.focus({ preventScroll: true });
    section.current?.scrollIntoView();
  }, [props.nClasses, topic]);

  return (
    <section ref={section} class="card model" tabIndex={-1} aria-labelledby="model">
      <header>
        <h2 id="model">
          {nClasses === undefined
            ? "The models side by side"
            : `The model with ${classCount(nClasses, spec)}`}
        </h2>
        {isPanel(spec) && nClasses !== undefined && !isFitting(analysis) && (
          <PairButton analysis={analysis} nClasses={nClasses} />
        )}
        {only === undefined && (
          <nav class="segments" aria-label={`Number of ${nouns(spec).many}`}>
            <a href={analysisUrl(analysis.id)} aria-current={nClasses === undefined}>
              All
            </a>
            {analysis.result?.models.map(({ n_classes: k }) => (
              <a key={k} href={modelUrl(analysis.id, k, topic)} aria-current={k === nClasses}>
                {k}
              </a>
            ))}
          </nav>
        )}
      </header>
      <div class="card-body stack">
        {nClasses === undefined ? (
          <AllModels id={analysis.id} />
        ) : (
          <OneModel {...props} nClasses={nClasses} />
        )}
      </div>
    </section>
  );
}

function AllModels({ id }: { id: string }) {
  return <Sections query={useQuery(queries.lineage(id))} />;
}

function OneModel(props: Props & { nClasses: number }) {
  const { analysis, nClasses, topic = tabsOf(analysis.spec)[0]?.[0], colours, columns } = props;
  const model = analysis.result?.models.find((model) => model.n_classes === nClasses);
  if (!model) {
    const awaited = isActive(analysis.status) && classesOf(analysis).includes(nClasses);
    return (
      <p class="empty">
        {awaited ? "This model is still being fitted." : "This analysis has no such model."}
      </p>
    );
  }
  const shares = model.class_shares;
  const looks = isPanel(analysis.spec) ? undefined : model.lineage?.colours;
  const colourOf = (i: number) => colours[(looks?.[i] ?? i) % colours.length];
  // Names that are being typed belong to one model, in one order.
  const numbering = [nClasses, analysis.result?.spec.class_order?.[nClasses]].join();

  return (
    <>
      {model.flags.map((flag) => (
        <Notice key={flag.message} tone="warning">
          <strong>Not usable.</strong> {flag.message}
        </Notice>
      ))}
      {shares && (
        <>
          <Classes key={numbering} analysis={analysis} shares={shares} colourOf={colourOf} />
          <Steps {...{ analysis, nClasses }} view={topic} />
          {isStep(topic) ? (
            <NextStep
              key={`${nClasses} ${topic}`}
              {...{ analysis, nClasses, columns }}
              step={topic}
            />
          ) : (
            <>
              <nav class="tabs" aria-label="Evidence on this model">
                {tabsOf(analysis.spec).map(([each, title], i) => (
                  <a
                    key={each}
                    href={modelUrl(analysis.id, nClasses, i ? each : undefined)}
                    aria-current={each === topic}
                  >
                    {title}
                  </a>
                ))}
              </nav>
              <Tab {...{ analysis, model, topic }} />
            </>
          )}
        </>
      )}
    </>
  );
}

function NextStep(props: { analysis: Analysis; nClasses: number; columns: Column[]; step: Step }) {
  const { analysis, step } = props;
  if (isFitting(analysis)) return <p class="empty">This opens once every model has been fitted.</p>;
  if (step === "simulate") return <ModelStudies {...props} />;
  return step === "export" ? <TakeAway {...props} /> : <Followups {...props} kind={step} />;
}

function Tab({ analysis, model, topic }: { analysis: Analysis; model: Model; topic?: Topic }) {
  const nClasses = model.n_classes;
  if (!tabsOf(analysis.spec).some(([each]) => each === topic)) {
    return <p class="empty">This kind of analysis has no such page.</p>;
  }
  const panel = isPanel(analysis.spec);
  const testable = panel && !isFitting(analysis) && model.table_fit && !model.unavailable.bootstrap;
  return (
    <>
      {(!topic || topic === "measurement") && <Profiles analysis={analysis} model={model} />}
      {topic && <Evidence {...{ analysis, nClasses, topic }} />}
      {topic === "fit" && testable && <Bootstrap analysis={analysis} kind="bootstrap" />}
    </>
  );
}

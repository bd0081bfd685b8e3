import { useQuery } from "@tanstack/preact-query";
import { useEffect, useRef } from "preact/hooks";
import { type Analysis, type Column, isActive, type Topic } from "../api";
import { classCount } from "../format";
import { Notice } from "../parts/Notice";
import { queries } from "../queries";
import { Sections } from "../report/Sections";
import { analysisUrl, modelUrl } from "../urls";
import { Classes } from "./Classes";
import { Evidence } from "./Evidence";
import { Membership } from "./Membership";
import { Profiles } from "./Profiles";
import { isTopic, TOPICS } from "./topics";

interface Props {
  analysis: Analysis;
  nClasses?: number;
  topic?: Topic;
  colours: string[];
  columns: Column[];
}

/** One model in depth, or all of them side by side. */
export function ModelSection(props: Props) {
  const { analysis, nClasses, topic } = props;
  const section = useRef<HTMLElement>(null);

  // Bring the model into view, unless the user is flipping through models from within it.
  useEffect(() => {
    if (nClasses === undefined || section.current?.contains(document.activeElement)) return;
    section.current?.focus({ preventScroll: true });
    section.current?.scrollIntoView();
  }, [nClasses, topic]);

  return (
    <section ref={section} class="card model" tabIndex={-1} aria-labelledby="model">
      <header>
        <h2 id="model">
          {nClasses === undefined
            ? "The models side by side"
            : `The model with ${classCount(nClasses)}`}
        </h2>
        <nav class="segments" aria-label="Number of classes">
          <a href={analysisUrl(analysis.id)} aria-current={nClasses === undefined}>
            All
          </a>
          {analysis.result?.models.map(({ n_classes: k }) => (
            <a key={k} href={modelUrl(analysis.id, k, topic)} aria-current={k === nClasses}>
              {k}
            </a>
          ))}
        </nav>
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

function OneModel({ analysis, nClasses, topic, colours, columns }: Props & { nClasses: number }) {
  const model = analysis.result?.models.find((model) => model.n_classes === nClasses);
  if (!model) {
    const awaited = isActive(analysis.status) && analysis.spec.classes?.includes(nClasses);
    return (
      <p class="empty">
        {awaited ? "This model is still being fitted." : "This analysis has no such model."}
      </p>
    );
  }
  const shares = model.class_shares;
  const colourOf = (i: number) => colours[(model.lineage?.colours[i] ?? i) % colours.length];

  return (
    <>
      {model.flags.map((flag) => (
        <Notice key={flag.message} tone="warning">
          <strong>Not usable.</strong> {flag.message}
        </Notice>
      ))}
      {shares && (
        <>
          <Classes key={nClasses} analysis={analysis} shares={shares} colourOf={colourOf} />
          <nav class="tabs" aria-label="Evidence on this model">
            {[undefined, ...Object.keys(TOPICS).filter(isTopic)].map((each) => (
              <a
                key={each}
                href={modelUrl(analysis.id, nClasses, each)}
                aria-current={each === topic}
              >
                {each ? TOPICS[each] : "Profiles"}
              </a>
            ))}
          </nav>
          {topic ? (
            <Evidence analysis={analysis} nClasses={nClasses} topic={topic} />
          ) : (
            <>
              <Profiles analysis={analysis} model={model} />
              <Membership analysisId={analysis.id} nClasses={nClasses} columns={columns} />
            </>
          )}
        </>
      )}
    </>
  );
}

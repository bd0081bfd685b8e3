import type { UseQueryResult } from "@tanstack/preact-query";
import type { Offer, Section } from "../api";
import { Figure } from "../parts/Figure";
import { ErrorNotice } from "../parts/Notice";
import { DataTable } from "./DataTable";

interface Props {
  query: UseQueryResult<Section[]>;
  /** What to say if there are none. */
  empty?: string;
  onOffer?: (offer: Offer) => void;
}

/** The server's tables and figures, laid out. */
export function Sections({ query, empty, onOffer }: Props) {
  const offerButton = (offer: Offer) => (
    <button class="button small" onClick={() => onOffer?.(offer)}>
      {offer.label}
    </button>
  );
  return (
    <div class="sections" aria-busy={query.isLoading || query.isPlaceholderData}>
      <ErrorNotice error={query.error} />
      {query.isLoading && <p class="empty loading">Loading…</p>}
      {query.data?.length === 0 && <p class="empty">{empty}</p>}
      {query.data?.map(({ table, figure }, i) => (
        <section key={i} aria-label={table.title}>
          <header>
            <h3>{table.title}</h3>
            {table.note && <p class="muted">{table.note}</p>}
            {table.offer && offerButton(table.offer)}
          </header>
          {(table.rows.length > 0 || figure) && (
            <div class="stack">
              {table.rows.length > 0 && <DataTable table={table} offerButton={offerButton} />}
              {figure && <Figure figure={figure} label={table.title} onOffer={onOffer} />}
            </div>
          )}
        </section>
      ))}
    </div>
  );
}

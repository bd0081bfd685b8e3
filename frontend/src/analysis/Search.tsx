import type { Model } from "../api";
import { number } from "../format";

const MAXIMA_SHOWN = 5;

export function Search({ search }: { search: NonNullable<Model["search"]> }) {
  const maxima = search.maxima.slice(0, MAXIMA_SHOWN);
  const counts = {
    Starts: search.n_starts,
    Converged: search.n_converged,
    "At the best value": search.n_at_best,
    Degenerate: search.n_degenerate,
  };
  return (
    <section class="card padded stack" aria-labelledby="search">
      <div>
        <h3 id="search">Did the search find the best solution?</h3>
        <p class="muted">{search.message}</p>
      </div>
      <dl class="counts">
        {Object.entries(counts).map(([label, value]) => (
          <div key={label}>
            <dt>{label}</dt>
            <dd>{number(value)}</dd>
          </div>
        ))}
      </dl>
      {maxima.length > 0 && (
        <table class="maxima">
          <thead>
            <tr>
              <th scope="col">Best log-likelihoods</th>
              <th scope="col">Starts</th>
            </tr>
          </thead>
          <tbody>
            {maxima.map(({ loglik, n_starts }) => (
              <tr key={loglik}>
                <td>{number(loglik, 3)}</td>
                <td>{number(n_starts)}</td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
    </section>
  );
}

import './samples.css';
import type { ReactNode } from 'react';
import { ask } from '../engine/client.ts';
import { openMade } from '../open/opening.ts';
import { DRILLS, trafficOf } from './drill-table.ts';

export function Drills(): ReactNode {
  return (
    <section className="stack">
      <div className="row">
        <h2 className="eyebrow">More simulated faults</h2>
        <a className="link push" href="#/learn/drills">
          Diagnose them yourself
        </a>
      </div>
      <ul className="drill-cards">
        {DRILLS.map((drill) => (
          <li key={drill.id}>
            <button
              type="button"
              onClick={() => openMade(drill.title, (id) => ask('holdTraffic', id, trafficOf(drill), drill.title))}
            >
              <strong>{drill.title}</strong> <span className="muted">{drill.report}</span>
            </button>
          </li>
        ))}
      </ul>
    </section>
  );
}

import './stage.css';
import { type ReactNode, useState } from 'react';
import type { Summary } from '../../../analysis/types.ts';
import { formatCompact, formatPercent } from '../../../model/wording.ts';
import { FindingList } from '../../findings/finding-list.tsx';
import { ChainGraph } from '../../graph/chain-graph.tsx';
import { Badge, ToneIcon } from '../../ui/badge.tsx';
import { Answered } from '../../ui/notice.tsx';
import { Tabs } from '../../ui/tabs.tsx';
import type { Staged } from '../queries.ts';
import type { Traffic } from '../traffic/traffic.ts';
import { useStaged } from '../use-staged.ts';
import { Code } from './code.tsx';
import { type Figure, Figures } from './figures.tsx';
import { OpenInInspector, Simulated } from './simulated.tsx';

interface StageProps {
  traffic: Traffic;
  /** The capture's name once it is open in the inspector. */
  name: string;
  /** Switches between kinds of traffic. */
  controls?: ReactNode;
  /** The finding to open, by the key of its group or by its rule. */
  focus?: string;
  opensOnCall?: boolean;
  hidesFindings?: boolean;
  /** The bill is compared with this one. */
  baseline?: Summary;
}

function billOf({ inputTokens, cachedShare, dollars, estimated }: Summary, baseline?: Summary): Figure[] {
  const about = estimated > 0 ? '~' : '';
  const figures = [
    { name: 'Billed input', value: about + formatCompact(inputTokens) },
    { name: 'Cached', value: cachedShare === null ? 'Unknown' : formatPercent(cachedShare) },
    // These chats cost about a cent, so whole cents would hide every change.
    { name: 'Cost', value: dollars === null ? 'Unknown' : `${about}$${dollars.toFixed(4)}` },
  ];
  if (!baseline?.dollars || dollars === null) return figures;
  return [...figures, { name: 'Against no mistakes', value: `${about}${(dollars / baseline.dollars).toFixed(2)}×` }];
}

function CallPane({ call }: { call: Staged['calls'][number] }): ReactNode {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a long call must scroll by keyboard
    <section className="stage-call scroll" aria-label="Request and answer" tabIndex={0}>
      <Code text={call.request} />
      <div className="row">
        <Badge tone={call.status === 200 ? 'ok' : 'error'}>{call.status}</Badge>
        <code>{call.responseId}</code>
      </div>
      <p>{call.answer}</p>
    </section>
  );
}

function Panes({ staged, focus, opensOnCall, hidesFindings }: StageProps & { staged: Staged }): ReactNode {
  const { captureId, calls, groups, summary } = staged;
  const [pane, setPane] = useState(opensOnCall ? 'call' : 'findings');
  const [choice, setChoice] = useState<{ scene: string; finding: string | null; selected: string | null }>();
  const scene = `${captureId} ${focus} ${hidesFindings}`;
  const focused = groups.find(({ key }) => key === focus) ?? groups.find(({ key }) => key.startsWith(`${focus}.`));
  const opening = focused ?? groups[0];
  const first = hidesFindings ? calls[0]?.key : (opening?.exchangeKey ?? calls.at(-1)?.key);
  const { finding, selected } =
    choice?.scene === scene ? choice : { finding: opening?.key ?? null, selected: first ?? null };
  const number = calls.findIndex(({ key }) => key === selected);
  const call = calls[number];

  const findings = (
    <div className="scroll">
      {summary.problems === 0 && !focused && (
        <p className="stage-verdict row">
          <ToneIcon tone="ok" /> No problems found
        </p>
      )}
      <FindingList {...{ captureId, finding, selected }} onChoose={(next) => setChoice({ scene, ...next })} />
    </div>
  );
  const tabs = [
    ...(hidesFindings ? [] : [{ value: 'findings', label: 'Findings', content: findings }]),
    { value: 'call', label: `Call #${number}`, content: call && <CallPane call={call} /> },
  ];
  return (
    <div className="stage-panes">
      <div className="fill">
        <ChainGraph
          {...{ finding, selected }}
          captureId={hidesFindings ? staged.undiagnosedId : captureId}
          onSelect={(key) => setChoice({ scene, finding, selected: key })}
        />
      </div>
      <Tabs label="Evidence" value={hidesFindings ? 'call' : pane} onChange={setPane} tabs={tabs} />
    </div>
  );
}

/** The inspector in small: simulated traffic with its graph, findings and bill. */
export function Stage(props: StageProps): ReactNode {
  const { traffic, name, controls, baseline } = props;
  const query = useStaged(traffic);
  return (
    <section className="stage learn-card" aria-label="Simulated traffic" aria-busy={query.isFetching}>
      <div className="learn-bar">
        {controls}
        {query.data && <Figures figures={billOf(query.data.summary, baseline)} />}
        <div className="row push">
          <Simulated />
          <OpenInInspector traffic={traffic} name={name} />
        </div>
      </div>
      <Answered query={query}>{(staged) => <Panes {...props} staged={staged} />}</Answered>
    </section>
  );
}

import type { ReactNode } from 'react';
import { Group, Panel, Separator } from 'react-resizable-panels';
import { ChecklistPanel } from '../checklist/checklist-panel.tsx';
import { ComparePanel } from '../compare/compare-panel.tsx';
import { CostPanel } from '../cost/cost-panel.tsx';
import { Details } from '../details/details.tsx';
import type { CaptureId } from '../engine/held.ts';
import { FindingsPanel } from '../findings/findings-panel.tsx';
import { GraphPane } from '../graph/graph-pane.tsx';
import { changeView } from '../state/address.ts';
import { useSettings } from '../state/settings.ts';
import { useView } from '../state/view.ts';
import { SummaryLine } from '../summary/summary-line.tsx';
import { Boundary } from '../ui/boundary.tsx';
import { Tabs } from '../ui/tabs.tsx';

function SidePanels({ captureId }: { captureId: CaptureId }): ReactNode {
  return (
    <Tabs
      label="Panels"
      value={useView((view) => view.panel)}
      onChange={(panel) => changeView({ panel })}
      tabs={[
        { value: 'findings', label: 'Findings', content: <FindingsPanel captureId={captureId} /> },
        { value: 'cost', label: 'Cost', content: <CostPanel captureId={captureId} /> },
        { value: 'checklist', label: 'Checklist', content: <ChecklistPanel captureId={captureId} /> },
        { value: 'compare', label: 'Compare', content: <ComparePanel captureId={captureId} /> },
      ]}
    />
  );
}

export function Inspector({ captureId }: { captureId: CaptureId }): ReactNode {
  return (
    <>
      <SummaryLine captureId={captureId} />
      <Group
        className="panes"
        defaultLayout={useSettings.getState().panes ?? undefined}
        onLayoutChanged={(panes, { isUserInteraction }) => isUserInteraction && useSettings.setState({ panes })}
      >
        <Panel id="side" className="pane" defaultSize={window.innerWidth < 1600 ? 300 : 380} minSize={270}>
          <SidePanels captureId={captureId} />
        </Panel>
        <Separator className="pane-separator" aria-label="Resize the side panel" />
        <Panel id="graph" className="pane" minSize={300}>
          <Boundary>
            <GraphPane captureId={captureId} />
          </Boundary>
        </Panel>
        <Separator className="pane-separator" aria-label="Resize the graph" />
        <Panel id="exchange" className="pane" defaultSize="40%" minSize={340}>
          <Details captureId={captureId} />
        </Panel>
      </Group>
    </>
  );
}

import { Component, type ReactNode, Suspense } from 'react';
import { Loading, Placeholder } from './notice.tsx';

/** Waits for lazy code, and keeps a fault in one pane from blanking the page. */
export class Boundary extends Component<{ children: ReactNode }, { error: Error | null }> {
  override state: { error: Error | null } = { error: null };

  static getDerivedStateFromError(error: Error): { error: Error } {
    return { error };
  }

  override render(): ReactNode {
    const { error } = this.state;
    if (error) return <Placeholder title="This could not be shown">{error.message}</Placeholder>;
    return <Suspense fallback={<Loading />}>{this.props.children}</Suspense>;
  }
}

import { agentCalls, smallCalls } from './generate.mjs';

const count = (number) => number.toLocaleString('en-US');
const cost = ({ ms, megabytes }) => `${(ms / 1000).toFixed(2)} s, ${count(Math.round(megabytes))} MB`;
const times = (ratio) => `${ratio.toFixed(2)}×`;

/** A whole check beside the baseline on the same file. */
const againstBaseline = (label, { limit, memoryLimit, ...options }) => ({
  async measure({ place, megabytes, write, compare }) {
    const file = write(agentCalls(options), { megabytes, ...options });
    const [ours, baseline] = await compare([place.check, file], [place.baseline, file]);
    const [time, memory] = [ours.ms / baseline.ms, ours.megabytes / baseline.megabytes];
    const limitsMemory = memoryLimit && place.name === 'Node';
    return {
      work: `${count(megabytes)} MB ${label}`,
      ours: cost(ours),
      reference: `baseline: ${cost(baseline)}`,
      result: `${times(time)} time, ${times(memory)} memory`,
      target: `${limit}× time${limitsMemory ? `, ${times(memoryLimit)} memory` : ''}`,
      met: time <= limit && (!limitsMemory || memory <= memoryLimit),
    };
  },
});

const tenfoldFile = {
  async measure({ place, megabytes, write, compare }) {
    const [large, small] = [megabytes * 10, megabytes].map((size) => write(agentCalls(), { megabytes: size }));
    const [ours, reference] = await compare([place.check, large], [place.check, small]);
    return {
      work: `${count(megabytes * 10)} MB HAR`,
      ours: cost(ours),
      reference: `${count(megabytes)} MB: ${cost(reference)}`,
      result: `${times(ours.ms / reference.ms)} time`,
      target: '12× time, 1,000 MB',
      met: ours.ms <= 12 * reference.ms && ours.megabytes < 1000,
    };
  },
};

const tenfoldExchanges = (shape, label) => ({
  async measure({ place, exchanges, write, compare }) {
    const fewer = Math.round(exchanges / 10);
    const [many, few] = [exchanges, fewer].map((size) => write(smallCalls(shape, size)));
    const [ours, reference] = await compare([place.check, many], [place.check, few]);
    return {
      work: `${count(exchanges)} exchanges ${label}`,
      ours: cost(ours),
      reference: `${count(fewer)}: ${cost(reference)}`,
      result: `${times(ours.ms / reference.ms)} time`,
      target: '12× time',
      met: ours.ms <= 12 * reference.ms,
    };
  },
});

function longestTask(work, { ms }) {
  const ours = `longest task ${ms ? Math.round(ms) : 'under 50'} ms`;
  return { work, ours, target: '100 ms', met: ms <= 100 };
}

const scroll = {
  browserOnly: true,
  async measure({ place, exchanges, write, compare }) {
    const [ours] = await compare([(path) => place.scroll(path, exchanges), write(smallCalls('roots', exchanges))]);
    return longestTask(`Scrolling and selecting in ${count(exchanges)} rows`, ours);
  },
};

const toggle = {
  browserOnly: true,
  async measure({ place, write, compare }) {
    const [ours] = await compare([place.toggle, write(smallCalls('chain', 1000))]);
    return longestTask('Toggling the strategy in a 1,000-turn thread', ours);
  },
};

const firstLoad = {
  browserOnly: true,
  async measure({ place }) {
    const { kilobytes } = await place.firstLoad();
    const ours = `${Math.round(kilobytes)} KB of gzipped script`;
    return { work: 'First load', ours, target: '200 KB', met: kilobytes < 200 };
  },
};

export const ROWS = {
  har: againstBaseline('HAR', { limit: 1, memoryLimit: 1 / 3 }),
  pretty: againstBaseline('HAR, indented, `input` first', { limit: 1, indent: 2, inputFirst: true }),
  drift: againstBaseline('HAR, a clock in every call', { limit: 2, drift: true }),
  jsonl: againstBaseline('JSONL', { limit: 2, jsonl: true }),
  huge: tenfoldFile,
  chain: tenfoldExchanges('chain', 'in one chain'),
  fork: tenfoldExchanges('fork', 'in one fork'),
  roots: tenfoldExchanges('roots', 'as separate roots'),
  scroll,
  toggle,
  load: firstLoad,
};

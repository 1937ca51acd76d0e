// Everything from the server is added as text, never as markup.

const TONES = {
  paused: 'bad', stalled: 'bad', retrying: 'bad', differs: 'bad', unaudited: 'bad', 'not-running': 'bad', blocked: 'warn', behind: 'warn',
  loading: 'busy', idle: 'good', retired: 'quiet',
  failure: 'bad', interrupted: 'warn', running: 'busy', success: 'good',
};
const BY_CONCERN = Object.keys(TONES);
const MOST_ADVICE = 6;
const POLL_MILLIS = 2000;
const FROZEN_MILLIS = 40000; // The service reads the pipeline at least every 15 s.
const GAPS = { 'no-consumer': 'Nothing is applying the changes', 'not-published': 'A table is not published', 'no-topic': 'A topic is gone' };

const byId = id => document.getElementById(id);
const count = value => Math.round(value).toLocaleString('en');
const compact = new Intl.NumberFormat('en', { notation: 'compact' }).format;
const plural = (n, noun) => `${count(n)} ${noun}${n === 1 ? '' : 's'}`;
const between = (from, to) => (Date.parse(to) - Date.parse(from)) / 1000;
const words = state => state.replace('-', ' ');
const utc = time => `${time.slice(0, 19).replace('T', ' ')} UTC`;

function span(seconds) {
  const whole = Math.max(0, Math.round(seconds));
  const [size, unit] = [[172800, 'd'], [7200, 'h'], [120, 'min']].find(([least]) => whole >= least) ?? [2, 's'];
  return `${Math.round(whole / (size / 2))} ${unit}`;
}

function html(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

function svg(tag, attributes, text = '') {
  const node = document.createElementNS('http://www.w3.org/2000/svg', tag);
  Object.entries(attributes).forEach(([name, value]) => node.setAttribute(name, value));
  node.textContent = text;
  return node;
}

const pill = state => html('span', `pill ${TONES[state]}`, words(state));
const prose = text => text.split('`').map((part, i) => (i % 2 ? html('code', '', part) : part));
const cell = (...children) => html('td', '', ...children);
const figure = (value, text, tone = '') => html('td', `number ${value ? tone : 'quiet'}`, text);
const wideRow = (className, ...children) => html('tr', '', Object.assign(html('td', className, ...children), { colSpan: 9 }));

// Leaves an unchanged part alone, so that a command in it can be selected and copied.
function fill(id, nodes) {
  const old = byId(id).children;
  if (old.length !== nodes.length || nodes.some((node, i) => !node.isEqualNode(old[i]))) byId(id).replaceChildren(...nodes);
}

function showServices({ services }) {
  fill('services', services.map(({ section, name, active, standby }) => html('li', `pill ${active ? 'good' : 'bad'}`,
    `${section === 'source' ? 'producer' : 'consumer'} ${name}: ${active ? `${active} running` : 'not running'}`,
    standby ? `, ${standby} on standby` : '')));
}

function showSummary({ pipeline, tables, gaps }) {
  const names = test => new Set(tables.filter(test).map(line => line.table)).size;
  const troubled = names(line => line.rejects || ['bad', 'warn'].includes(TONES[line.state]));
  const loading = names(line => line.state === 'loading');
  const [tone, verdict] = stale ? ['quiet', 'The present state is not known']
    : troubled ? [names(line => TONES[line.state] === 'bad') ? 'bad' : 'warn', `${plural(troubled, 'table')} ${troubled === 1 ? 'needs' : 'need'} attention`]
      : gaps.length ? ['warn', GAPS[gaps[0].kind]]
        : loading ? ['busy', `Loading ${plural(loading, 'table')}`]
          : names(line => line.state === 'idle') ? ['good', 'Every table is keeping up'] : ['quiet', 'Nothing is being published'];
  Object.assign(byId('verdict'), { className: tone, textContent: verdict });
  byId('pipeline').textContent = pipeline;
  document.title = `${stale ? '(stale) ' : troubled || gaps.length ? `(${troubled + gaps.length}) ` : ''}${pipeline} · Tideline`;
  byId('tally').textContent = BY_CONCERN.map(state => [names(line => line.state === state), state])
    .filter(([n]) => n).map(([n, state]) => `${count(n)} ${words(state)}`).join(' · ');
  const most = key => tables.reduce((high, line) => Math.max(high, line[key]), 0);
  const sum = key => tables.reduce((total, line) => total + line[key], 0);
  fill('figures', Object.entries({
    'Capture lag': span(most('captureLag')), 'Apply lag': span(most('applyLag')), Backlog: count(sum('backlog')), Rejects: count(sum('rejects')),
  }).map(([name, value]) => html('div', '', html('dt', '', name), html('dd', '', value))));
}

// One card for each cause, however many tables share it.
function showAdvice({ tables, gaps }) {
  const causes = new Map(gaps.map(gap => [JSON.stringify([gap.kind, gap.reason, gap.next]), new Set()]));
  const add = (table, ...cause) => causes.set(JSON.stringify(cause), (causes.get(JSON.stringify(cause)) ?? new Set()).add(table));
  tables.filter(line => ['bad', 'warn'].includes(TONES[line.state])).forEach(line => add(line.table, line.state, line.reason, line.next));
  tables.filter(line => line.rejects).forEach(line => add(line.table, 'rejects', 'The target refused some rows. They are kept until they land.', '`tideline rejects list` says which and why.'));
  const cards = [...causes].map(([cause, set]) => {
    const [state, reason, next] = JSON.parse(cause);
    const names = [...set];
    const tone = TONES[state] ?? 'warn';
    return html('li', tone,
      html('h3', '', html('span', `pill ${tone}`, words(state)), names.slice(0, 4).join(', '), names.length > 4 ? ` and ${names.length - 4} more` : ''),
      html('p', '', ...prose(reason ?? '')),
      next ? html('p', '', html('b', '', 'Next'), ...prose(next)) : '');
  });
  const more = cards.length - MOST_ADVICE;
  fill('advice', [...cards.slice(0, MOST_ADVICE), ...(more > 0 ? [html('li', 'quiet', `${plural(more, 'more cause')}. Filter the tables to see them.`)] : [])]);
}

function showChart(id, history, keys, label, least) {
  const { width, height } = byId(id).getBoundingClientRect();
  const [left, top, bottom] = [48, 8, height - 22];
  const peak = Math.max(least, ...history.flatMap(point => keys.map(key => point[key])));
  const step = 10 ** Math.floor(Math.log10(peak));
  const high = [1, 2, 4, 6, 8, 10].map(n => n * step).find(n => n >= peak);
  const end = history.at(-1)?.at;
  const seconds = Math.max(60, end ? between(history[0].at, end) : 0);
  const x = point => width - 2 - (between(point.at, end) / seconds) * (width - 2 - left);
  const y = value => bottom - (value / high) * (bottom - top);
  byId(id).replaceChildren(
    ...[0, high / 2, high].flatMap(value => [
      svg('line', { x1: left, x2: width, y1: y(value), y2: y(value) }),
      svg('text', { x: left - 8, y: y(value) + 4, 'text-anchor': 'end' }, label(value))]),
    svg('text', { x: left, y: height - 4 }, `${span(seconds)} ago`),
    svg('text', { x: width, y: height - 4, 'text-anchor': 'end' }, 'now'),
    ...(end ? keys : []).flatMap((key, i) => {
      const points = history.map(point => `${x(point)},${y(point[key])}`).join(' ');
      const series = i ? 'second' : 'first';
      return [
        svg('polygon', { class: series, points: `${x(history[0])},${bottom} ${points} ${width - 2},${bottom}` }),
        svg('polyline', { class: series, points })];
    }));
}

function showTables({ at, tables }) {
  const ago = time => (time ? `${span(between(time, at))} ago` : '–');
  fill('tables', tables.length === 0 ? [wideRow('quiet', 'No tables.')] : tables.map(line => html('tr', '',
    cell(line.table), cell(line.target ?? '–'), cell(pill(line.state)),
    figure(line.captureLag, span(line.captureLag)), figure(line.applyLag, span(line.applyLag)), figure(line.backlog, count(line.backlog)),
    figure(line.lastSweep, ago(line.lastSweep)),
    Object.assign(figure(line.lastAudit, line.notAudited ? 'not audited' : ago(line.lastAudit)), { title: line.notAudited ?? '' }),
    figure(line.rejects, count(line.rejects), 'bad'))));
}

function showRuns({ at, runs }) {
  const took = seconds => (seconds < 1 ? `${Math.round(seconds * 1000)} ms` : span(seconds));
  fill('runs', runs.length === 0 ? [wideRow('quiet', 'No runs yet.')] : runs.flatMap(run => [
    html('tr', '', cell(run.table), cell(`${run.kind} ${run.id}`), cell(pill(run.outcome)),
      figure(true, `${span(between(run.started, at))} ago`), figure(run.ended, run.ended ? took(between(run.started, run.ended)) : '–'),
      figure(run.upserts, count(run.upserts)), figure(run.deletes, count(run.deletes))),
    ...(run.error ? [wideRow('error bad', ...prose(run.error))] : [])]));
}

let latest;
let changedAt;
let stale = false;

function show() {
  if (!latest) return;
  const wanted = byId('filter').value.trim().toLowerCase();
  const tables = latest.tables.filter(line => `${line.table} ${line.target ?? ''} ${words(line.state)}`.toLowerCase().includes(wanted))
    .sort((a, b) => BY_CONCERN.indexOf(a.state) - BY_CONCERN.indexOf(b.state) || b.rejects - a.rejects);
  showServices(latest);
  showSummary(latest);
  showAdvice({ tables, gaps: latest.gaps });
  showChart('throughput', latest.history, ['published', 'applied'], compact, 10);
  showChart('lag', latest.history, ['captureLag', 'applyLag'], span, 10);
  showTables({ at: latest.at, tables });
  showRuns(latest);
  byId('updated').textContent = `As of ${utc(latest.at)}`;
}

// Returns what is wrong, if anything. A proxy may answer in the service's place, with any status and any body.
async function load() {
  let reply;
  try {
    reply = await fetch('page.json', { signal: AbortSignal.timeout(10000) });
  } catch {
    return 'The service does not answer. Check that it is running.';
  }
  const data = await reply.json().catch(() => null);
  if (!reply.ok || !Array.isArray(data?.tables)) {
    return typeof data?.problem === 'string' ? data.problem
      : `The answer (HTTP ${reply.status}) is not the service's. Check the service, and any proxy before it.`;
  }
  if (data.at !== latest?.at) changedAt = performance.now();
  latest = data;
  return performance.now() - changedAt > FROZEN_MILLIS ? 'The same answer keeps coming. Check for a cache before the service.' : '';
}

async function refresh() {
  const trouble = await load();
  setTimeout(refresh, POLL_MILLIS);
  stale = trouble !== '';
  const since = latest ? `This page has been stale since ${utc(latest.at)}.` : 'This page has no data.';
  Object.assign(byId('stale'), { hidden: !stale, textContent: stale ? `${since} ${trouble}` : '' });
  show();
}

byId('filter').addEventListener('input', show);
addEventListener('resize', show);
refresh();

// Times API calls in one warm process: api-calls.js <module URL> <root>

const api = await import(process.argv[2]);
const root = process.argv[3];
const model = await api.loadProjectReadModel(root);
const files = [...model.file_owners.keys()];
const calls = {
  scanProjectMemory: () => api.scanProjectMemory(root),
  loadProjectReadModel: () => api.loadProjectReadModel(root),
  getProjectStatus: () => api.getProjectStatus({ rootDir: root, cwd: `${root}/..` }),
  planDocsUpdate: () =>
    api.planDocsUpdate({ rootDir: root, cwd: `${root}/..`, changedFiles: files.slice(0, 20) }),
  '100 x getFileContext': () =>
    Array.from({ length: 100 }, (_, at) => api.getFileContext(model, files[at % files.length])),
};
// The reference has none of these.
if (api.searchProjectMemory) {
  const task = model.decisions[0].title;
  Object.assign(calls, {
    buildSessionBrief: () => api.buildSessionBrief({ rootDir: root, task, files: files.slice(0, 2) }),
    searchProjectMemory: () => api.searchProjectMemory({ rootDir: root, query: task }),
    '100 x getDecisionLineage': () =>
      Array.from({ length: 100 }, (_, at) => api.getDecisionLineage(model, at + 1)),
  });
}

const timings = {};
for (const [name, call] of Object.entries(calls)) {
  timings[name] = [];
  for (let run = 0; run < 5; run++) {
    const start = performance.now();
    await call();
    timings[name].push(performance.now() - start);
  }
}
console.log(JSON.stringify(timings));

- name: keeps-dropped-entries
  breaks: plan.replaced
  bug: A new plan is merged into the old one, so an entry that was dropped stays.
  patches:
    - file: plan.js
      find: "const completedCount = entries"
      replace: |
        const dropped = (view.entries ?? []).filter((old) => !entries.some((entry) => entry.content === old.content));
        view.entries = entries = [...entries, ...dropped];
        view.open ||= dropped.length > 0;
        const completedCount = entries

- name: plan-never-finishes
  breaks: plan.complete
  bug: A plan with nothing left to do is ignored, so the last entry stays in progress.
  patches:
    - file: plan.js
      find: "if (entries?.length === 0)"
      replace: 'if (entries?.length && entries.every(({ status }) => status === "completed")) return; if (entries?.length === 0)'

// Corrections of labels. Each decides its row.
for (const [text, label] of data.corrections) earlier.set(rowKey(text), { text, label });

job.renamed = (name) => name;
job.groupOf = (item) => (movedTo(item) === undefined ? item.tags[0] : movedTo(item) || NO_LABEL);
job.labels = () => [...new Set([...data.labels, ...[...decisions.values()].map((row) => row.label).filter(Boolean)])];
job.canConfirm = (group) => data.labels.includes(group);

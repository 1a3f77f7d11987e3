/** One line for each fact, in the form of the `.outline` files beside the fixtures. */
export function outline({ doc, namespace, imports, definitions }) {
  return [
    ...doc ? [`doc ${doc}`] : [],
    ...namespace ? [`namespace ${namespace}`] : [],
    ...imports.map((it) => `import ${it.specifier} [${it.names.join(", ")}] ${it.startLine}-${it.endLine}`),
    ...definitions.map((it) =>
      `${it.exported ? "+" : "-"} ${it.kind} ${it.qualifiedName} ` +
      `${it.startLine} ${it.declarationLine} ${it.signatureEndLine} ${it.endLine} | ${it.signature}` +
      (it.doc && ` | ${it.doc}`)
    ),
  ];
}

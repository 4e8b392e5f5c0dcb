cidash.receive("{{path}}", {{{json}}});

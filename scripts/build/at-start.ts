// The modules that the binary loads at every start, with all that they import. They make one chunk, which the runtime
// keeps compiled between runs: as eighty small ones they took a sixth of a `retrieve`. None may do work as it loads.
import "../../src/app/project.ts";
import "../../src/app/use-cases/index.ts";
import "../../src/app/use-cases/retrieve.ts";
import "../../src/cli/commands/index.ts";
import "../../src/cli/commands/retrieve.ts";
import "../../src/cli/program.ts";
import "../../src/present/stdio.ts";

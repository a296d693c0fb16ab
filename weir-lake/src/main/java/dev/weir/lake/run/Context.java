package dev.weir.lake.run;

import dev.weir.core.check.Tables;
import dev.weir.core.contract.Dependencies;
import dev.weir.core.contract.Project;
import dev.weir.core.engine.Workbench;
import dev.weir.lake.Lake;

/**
 * What every step of a run works with.
 *
 * @param published the tables as the latest release left them
 */
record Context(
    Project project, Dependencies dependencies, Lake lake, Workbench bench, Tables published) {}

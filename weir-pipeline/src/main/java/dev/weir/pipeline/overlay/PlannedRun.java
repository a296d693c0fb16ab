package dev.weir.pipeline.overlay;

import dev.weir.core.sensitivity.SensitivityMemory;
import java.util.List;
import java.util.Optional;

/**
 * Describes what the next run would do, and what a replay after it would. Its tables can be read
 * only until the function that was given it returns.
 *
 * @param replay empty if no table needs one
 * @param sensitivityBefore what the real lake remembers of sensitive columns
 * @param notices about the plan itself
 */
public record PlannedRun(
    PlannedRelease run,
    Optional<PlannedReplay> replay,
    SensitivityMemory sensitivityBefore,
    List<String> notices) {}

package dev.weir.pipeline.plan;

import dev.weir.core.contract.Contract;
import dev.weir.core.result.Outcome;
import dev.weir.lake.catalog.Delivery;
import java.util.List;

/**
 * What a run will load, build and judge, and in which order.
 *
 * @param blocks what is blocked before any step is taken, such as a source that is down
 * @param acceptances those that this run is to record, if their deliveries publish
 */
public record RunPlan(
    List<Step> steps,
    RunScope scope,
    List<Outcome> blocks,
    List<String> notices,
    List<Acceptance> acceptances) {
  public RunPlan(List<Step> steps, RunScope scope, List<Outcome> blocks, List<String> notices) {
    this(steps, scope, blocks, notices, List.of());
  }

  public RunPlan {
    acceptances = List.copyOf(acceptances);
    steps = List.copyOf(steps);
    blocks = List.copyOf(blocks);
    notices = List.copyOf(notices);
  }

  public RunPlan accepting(List<Acceptance> wanted) {
    return new RunPlan(steps, scope, blocks, notices, wanted);
  }

  /** One piece of work for the evaluate step. */
  public sealed interface Step {}

  /** Verifies the raw copies of deliveries against their checksums. */
  public record VerifyRawCopies(List<Delivery> deliveries) implements Step {}

  /**
   * Builds products ahead of the tables whose checks read them, so that new rows find their new
   * parents.
   */
  public record BuildParents(List<Contract> products) implements Step {}

  /** Loads the deliveries of tables that publish together. */
  public record LoadTables(LoadGroup group) implements Step {}

  /**
   * Judges quarantined records of a table again.
   *
   * @param group the tables linked to it, none of whose deliveries is loaded
   * @param delivery the number under which the readmission is to be kept
   */
  public record Readmit(String table, LoadGroup group, long delivery, Readmission readmission)
      implements Step {}

  /** Builds the products that are out of date and have not had their turn. */
  public record BuildProducts() implements Step {}

  /** Judges published rows again, by the checks whose results are out of date. */
  public record ReviewTables() implements Step {}

  /** Abandons the release unless all of these tables have been rebuilt, or have readmitted rows. */
  public record RequireRebuilt(List<String> tables) implements Step {}
}

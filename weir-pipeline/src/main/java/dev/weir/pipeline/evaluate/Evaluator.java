package dev.weir.pipeline.evaluate;

import dev.weir.core.Lists;
import dev.weir.lake.FolderListing;
import dev.weir.lake.catalog.Delivery;
import dev.weir.pipeline.cache.BlockedTableCache;
import dev.weir.pipeline.evaluate.checks.PublishedRowReview;
import dev.weir.pipeline.evaluate.delivery.GroupLoader;
import dev.weir.pipeline.evaluate.delivery.ReadmissionLoader;
import dev.weir.pipeline.evaluate.delivery.ReadmissionTally;
import dev.weir.pipeline.evaluate.draft.EvaluationContext;
import dev.weir.pipeline.evaluate.draft.PendingChanges;
import dev.weir.pipeline.evaluate.product.ProductUpdater;
import dev.weir.pipeline.plan.LoadGroup;
import dev.weir.pipeline.plan.RunPlan;
import dev.weir.pipeline.plan.TablePlan;
import dev.weir.pipeline.publish.Candidate;
import dev.weir.pipeline.read.DeliveryReader;
import dev.weir.pipeline.read.LakeView;
import java.util.Arrays;
import java.util.List;
import java.util.TreeMap;
import java.util.function.Consumer;

/**
 * The evaluate step. It carries out a plan on an engine, and gives a candidate release. It writes
 * only scratch files and staged files, which no reader sees.
 */
public record Evaluator(
    LakeView view, DeliveryReader reader, BlockedTableCache cache, RunPlan plan) {

  public Candidate evaluate() {
    return evaluate(tally -> {});
  }

  /** Also tells what has become of the records that the plan readmits. */
  public Candidate evaluate(Consumer<ReadmissionTally> tallies) {
    var evaluation = new EvaluationContext(view, plan.scope(), reader, cache, new TreeMap<>());
    PendingChanges changes =
        PendingChanges.NONE
            .withOutcomes(plan.blocks())
            .withAcceptances(plan.acceptances())
            .visiting(plan.scope().leftOut());
    ProductUpdater products = new ProductUpdater(evaluation);
    for (RunPlan.Step step : plan.steps()) {
      if (step instanceof RunPlan.VerifyRawCopies verify) {
        verify.deliveries().forEach(this::verify);
      } else if (step instanceof RunPlan.BuildParents parents) {
        changes = products.updateParents(changes, parents.products());
      } else if (step instanceof RunPlan.LoadTables load) {
        changes = changes.plus(load(evaluation, changes, load.group()));
      } else if (step instanceof RunPlan.Readmit readmit) {
        changes = changes.plus(ReadmissionLoader.load(evaluation, readmit, tallies));
      } else if (step instanceof RunPlan.BuildProducts) {
        changes = products.updateAll(changes);
      } else if (step instanceof RunPlan.ReviewTables) {
        changes = PublishedRowReview.reviewAll(evaluation, changes);
      } else if (!areRebuilt(changes, ((RunPlan.RequireRebuilt) step).tables())) {
        return new CandidateBuilder(evaluation, view, changes).abandoned();
      }
    }
    return new CandidateBuilder(evaluation, view, changes)
        .build(plan.notices())
        .deciding(changes.decisions());
  }

  private void verify(Delivery delivery) {
    view.session().progress().step("Verifying " + delivery.path());
    FolderListing.filesOf(view.lake(), delivery).forEach(view.lake().raw()::verify);
  }

  private PendingChanges load(EvaluationContext evaluation, PendingChanges soFar, LoadGroup group) {
    // A delivery's state is left out, because it changes when the first block is recorded.
    List<?> inputs =
        List.of(
            Lists.map(
                group.offered(), each -> Arrays.asList(each.id(), each.sha256(), each.release())),
            Lists.map(group.tables(), TablePlan::decisions),
            soFar.versionsReadBy(group.names(), view),
            view.lake().loads().abandoned());
    return evaluation.unlessStillBlocked(
        group.names(), inputs, () -> GroupLoader.load(evaluation, soFar, group));
  }

  private static boolean areRebuilt(PendingChanges changes, List<String> tables) {
    return tables.stream()
        .allMatch(table -> changes.drafts().containsKey(table) && !changes.isStuck(table));
  }
}

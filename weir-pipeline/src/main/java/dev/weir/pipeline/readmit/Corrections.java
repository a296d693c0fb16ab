package dev.weir.pipeline.readmit;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Lists;
import dev.weir.core.gate.RecordEdits;
import dev.weir.core.result.ReadmitResult;
import dev.weir.pipeline.evaluate.draft.DraftTable;
import dev.weir.pipeline.evaluate.draft.Quarantine;
import dev.weir.pipeline.plan.Readmission;
import dev.weir.pipeline.read.LakeView;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What an operator asks {@code weir readmit} to judge.
 *
 * @param changes the corrected cells, with sensitive values hidden
 */
record Corrections(
    Readmission readmission, List<ReadmitResult.Change> changes, List<String> notices) {
  /** Asks for all quarantined records as they are. */
  static Corrections none(LakeView view, String table) {
    Quarantine quarantine = new DraftTable(view, view.contract(table)).quarantine();
    List<Readmission.Part> parts =
        Lists.map(quarantine.deliveries(), id -> new Readmission.Part(id, null, RecordEdits.NONE));
    return new Corrections(inOrder(view, parts), List.of(), List.of());
  }

  static Readmission inOrder(LakeView view, List<Readmission.Part> parts) {
    Map<Long, Long> ranks = new HashMap<>();
    parts.forEach(
        part ->
            ranks.put(
                part.delivery(), view.lake().loads().of(part.delivery(), Long.MAX_VALUE).rank()));
    return new Readmission(
        view.session().now().toString(),
        parts.stream()
            .sorted(Comparator.comparing(part -> requireNonNull(ranks.get(part.delivery()))))
            .toList());
  }
}

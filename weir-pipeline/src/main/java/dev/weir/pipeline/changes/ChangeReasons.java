package dev.weir.pipeline.changes;

import dev.weir.core.Names;
import dev.weir.core.Plural;
import dev.weir.core.contract.Contract;
import dev.weir.core.result.DeliveryState;
import dev.weir.core.result.Outcome;
import dev.weir.lake.catalog.InputFingerprint;
import dev.weir.lake.catalog.TableState;
import dev.weir.pipeline.fingerprint.FingerprintTracker;
import dev.weir.pipeline.read.LakeView;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;

/** Says why a planned run or replay affects a table. */
final class ChangeReasons {
  private final LakeView view;
  private final Map<String, TableState> before;
  private final Map<String, TableState> after;
  private final FingerprintTracker earlier;

  ChangeReasons(LakeView view, Map<String, TableState> before, Map<String, TableState> after) {
    this.view = view;
    this.before = before;
    this.after = after;
    this.earlier =
        new FingerprintTracker(
            view.project(), view.dependencies(), view.engine(), view.lake(), before);
  }

  List<String> of(Contract contract, List<Outcome> outcomes) {
    return contract.isProduct() ? ofProduct(contract) : ofDelivered(outcomes);
  }

  private static List<String> ofDelivered(List<Outcome> outcomes) {
    List<String> paths =
        outcomes.stream()
            .filter(outcome -> outcome.delivery() != null)
            .filter(
                outcome -> outcome.state() == DeliveryState.PUBLISHED || outcome.state().isOpen())
            .map(Outcome::path)
            .toList();
    if (paths.isEmpty()) {
      return List.of();
    }
    String which = paths.size() == 1 ? ": " + paths.get(0) : ", from " + paths.get(0) + " on";
    return List.of("It has " + Plural.of(paths.size(), "delivery") + " to load" + which + ".");
  }

  /** Unlike the status, which gives the first cause, this gives them all. */
  private List<String> ofProduct(Contract product) {
    InputFingerprint built = earlier.recorded(product.table()).get(FingerprintTracker.BUILD);
    if (built == null) {
      return List.of("It has not been built yet.");
    }
    TableState state = before.get(product.table());
    if (state != null && "".equals(state.definition())) {
      return List.of("A rollback emptied it.");
    }
    List<String> reasons = new ArrayList<>();
    if (earlier.isRedefined(product)) {
      reasons.add("Its definition has changed.");
    }
    List<String> coming = new ArrayList<>();
    List<String> past = new ArrayList<>();
    for (String input : new TreeSet<>(view.dependencies().reads(product.table()))) {
      Long read = built.versions().get(input);
      if (input.equals(product.table())
          || view.dependencies().isBuiltFrom(input, product.table())) {
        continue;
      }
      if (release(after, input) != release(before, input)) {
        coming.add(input);
      } else if (read != null && read != release(before, input)) {
        past.add(input);
      }
    }
    if (!coming.isEmpty()) {
      reasons.add("It reads " + Names.list(coming) + ", which this release includes.");
    }
    if (!past.isEmpty()) {
      reasons.add(Names.list(past) + " changed after it was built.");
    }
    if (reasons.isEmpty() && !built.isValidAt(view.session().now())) {
      reasons.add("It reads the clock.");
    }
    return reasons;
  }

  private static long release(Map<String, TableState> tables, String table) {
    TableState state = tables.get(table);
    return state == null ? 0 : state.release();
  }
}

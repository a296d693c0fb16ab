package dev.weir.pipeline.repair;

import dev.weir.lake.damage.Damage;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Collects what a repair did with each file, and why it could do nothing with others. */
final class RepairLog {
  private final Map<String, String> means = new HashMap<>();
  private final Map<String, String> reasons = new HashMap<>();

  void repaired(String path, String how) {
    means.put(path, how);
  }

  void failed(String path, String why) {
    reasons.put(path, why.endsWith(".") ? why : why + ".");
  }

  Optional<String> means(Damage damage) {
    return Optional.ofNullable(means.get(damage.file()));
  }

  Optional<String> reason(Damage damage) {
    return Optional.ofNullable(reasons.get(damage.file()));
  }
}

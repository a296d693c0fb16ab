package dev.weir.spark;

import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.jspecify.annotations.Nullable;

/** Inspects Spark's query plans by node names, so that it works on every version of Spark. */
final class SparkPlans {
  private static final Set<String> NARROW = Set.of("Project", "Filter", "Union");
  private static final Set<String> STORED =
      Set.of(
          "InMemoryRelation",
          "LocalRelation",
          "Range",
          "DataSourceV2ScanRelation",
          "HiveTableRelation");

  private SparkPlans() {}

  /** Returns the elements of a collection, or the fields of a node. */
  static List<Object> parts(@Nullable Object node) {
    if (node instanceof scala.collection.Iterable<?> collection) {
      return SparkValues.items(collection);
    }
    return node instanceof scala.Product product
        ? IntStream.range(0, product.productArity()).mapToObj(product::productElement).toList()
        : List.of();
  }

  /** Tells whether the frame only reads stored rows, and so is cheap and the same each time. */
  static boolean isPlainScan(Dataset<?> frame) {
    return frame.queryExecution().analyzed().deterministic()
        && isPlain(frame.queryExecution().optimizedPlan());
  }

  private static boolean isPlain(@Nullable Object node) {
    String kind = kind(node);
    if (node instanceof LogicalPlan && !NARROW.contains(kind)) {
      return STORED.contains(kind)
          || parts(node).stream().anyMatch(HadoopFsRelation.class::isInstance);
    }
    // A user's function may be anything, and expects the values of its own session.
    return !kind.endsWith("UDF") && parts(node).stream().allMatch(SparkPlans::isPlain);
  }

  static String kind(@Nullable Object node) {
    return node == null ? "" : node.getClass().getSimpleName();
  }
}

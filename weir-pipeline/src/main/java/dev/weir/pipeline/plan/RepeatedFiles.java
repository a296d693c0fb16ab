package dev.weir.pipeline.plan;

import dev.weir.core.Lists;
import dev.weir.core.input.DataFile;
import dev.weir.core.result.DeliveryState;
import dev.weir.core.result.Verdict;
import dev.weir.core.sql.Sql;
import dev.weir.lake.catalog.Delivery;
import dev.weir.pipeline.plan.path.PathPosition;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** Blocks a folder that would load the records of one file twice. */
record RepeatedFiles(
    FileRules rules, TablePlan plan, DeliveryInspector inspector, DeliveryOrder order) {
  void find() {
    List<Delivery> folders = Lists.filter(plan.open(), its -> its.isFolder() && !its.isUndone());
    if (folders.isEmpty()) {
      return;
    }
    List<Delivery> all = plan.input().log().all();
    Map<String, List<Delivery>> byHash = Lists.groupBy(all, Delivery::sha256);
    Map<String, List<Delivery>> byPath = Lists.groupBy(all, Delivery::path);
    for (Delivery folder : folders) {
      doubtVersions(folder);
      if (!rules.load.displacesRows()) {
        for (Delivery file : inspector.files(folder)) {
          Sql.concat(
                  byHash.getOrDefault(file.sha256(), List.of()),
                  byPath.getOrDefault(file.path(), List.of()))
              .stream()
              .filter(twin -> order.haveSameValues(twin, file))
              .flatMap(twin -> loaders(twin, folder, byPath))
              .filter(unused -> inspector.count(file) > 0)
              .findFirst()
              .ifPresent(loader -> doubtLoaded(folder, file, loader));
        }
      }
    }
  }

  /** Returns the deliveries that have a file's rows and will keep them beside a folder's. */
  private Stream<Delivery> loaders(
      Delivery file, Delivery folder, Map<String, List<Delivery>> byPath) {
    String path =
        file.state() == DeliveryState.JOINED
            ? plan.contract().origin().asSource().orElseThrow().deliveryPath(file.path())
            : file.path();
    return byPath.getOrDefault(path, List.of()).stream()
        .filter(
            its ->
                its.state() == DeliveryState.PUBLISHED
                    || (its.state().isOpen() && its.id() < folder.id()))
        .filter(its -> !plan.isSettled(its) && !isReplaced(its))
        // With 'redelivery: append', equal files in two folders are both meant.
        .filter(its -> !rules.addsEveryFile() || path.equals(folder.path()))
        .filter(its -> inspector.files(its).contains(file))
        .filter(its -> !rules.addsEveryFile() || inspector.files(folder).contains(file));
  }

  private boolean isReplaced(Delivery delivery) {
    return plan.open().stream().anyMatch(open -> plan.replaced(open).contains(delivery));
  }

  private void doubtLoaded(Delivery folder, Delivery file, Delivery loader) {
    plan.doubt(
        folder,
        Verdict.REDELIVERY,
        "a delivery must be new",
        "it holds %s, which has come before with %s. Deliver it without that file"
            .formatted(file.path(), loader));
  }

  /** A copy, a correction or an earlier run's part may have been left beside a file. */
  private void doubtVersions(Delivery folder) {
    List<Delivery> files = inspector.files(folder);
    List<Function<Delivery, List<?>>> names =
        List.of(file -> order.words(file).words(), this::partNumber);
    for (Function<Delivery, List<?>> name : names) {
      for (List<Delivery> alike : Lists.groupBy(files, name).values()) {
        if (alike.size() > 1 && areVersions(alike.get(0), alike.get(alike.size() - 1))) {
          plan.doubt(
              folder,
              Verdict.REDELIVERY,
              "a folder must hold each file once",
              "%s and %s look like two versions of one file. Remove one of them"
                  .formatted(alike.get(0).path(), alike.get(alike.size() - 1).path()));
          return;
        }
      }
    }
  }

  private List<?> partNumber(Delivery file) {
    PathPosition.Part part = PathPosition.of(file).part();
    return List.of(
        part == null ? file.path() : part.export() + part.number(),
        DataFile.beside(file.path(), ""));
  }

  private boolean areVersions(Delivery one, Delivery other) {
    return order.haveSameValues(one, other)
        && rules.shares(
            one, other, its -> its.repeatsMost() || (its.isKeyKnown() && its.sharesKeys()));
  }
}

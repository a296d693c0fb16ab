package dev.weir.pipeline.collect;

import dev.weir.core.WeirException;
import dev.weir.core.gate.Gate;
import dev.weir.core.origin.Origin;
import dev.weir.core.origin.Source;
import dev.weir.core.result.DeliveryState;
import dev.weir.core.result.Outcome;
import dev.weir.lake.Lake;
import dev.weir.lake.catalog.Delivery;
import dev.weir.lake.catalog.DeliveryStore;
import dev.weir.lake.store.RawCopy;
import dev.weir.pipeline.plan.NotReady;
import dev.weir.pipeline.read.DeliveryReader;
import dev.weir.pipeline.read.LakeView;
import dev.weir.pipeline.read.RawCopyInspector;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Consumer;

/** Takes the new and changed files of the tables that are delivered as files. */
record FileCollector(
    CollectContext context, CollectRequest request, LakeView view, Consumer<String> notices) {

  /**
   * Does a step for each source of files, and returns the outcomes of those that it could not
   * finish.
   */
  List<Outcome> forEachSource(BiFunction<String, Source, Optional<Outcome>> step) {
    List<Outcome> stalls = new ArrayList<>();
    context
        .project()
        .origins(Origin::asSource)
        .forEach(
            (table, source) -> {
              try {
                if (request.reads().test(table)) {
                  step.apply(table, source).ifPresent(stalls::add);
                }
              } catch (WeirException e) {
                if (!(e.getCause() instanceof IOException)) {
                  throw e;
                }
                stalls.add(context.unreadable(table, source.location(), Gate.stopped(e)));
              }
            });
    return stalls;
  }

  /**
   * Stops at a file that is still being written, since later files would overtake it, and returns
   * its outcome.
   */
  Optional<Outcome> collect(String table, Source source) {
    DeliveryStore deliveries = context.lake().deliveries();
    Map<String, DeliveryStore.Seen> seen = deliveries.seen(table);
    List<Source.Arrival> offered = source.arrivals(context.project().settings());
    if (offered.isEmpty() && seen.isEmpty()) {
      notices.accept(table + ": nothing has been delivered at " + source.location() + " yet.");
    }
    for (Source.Arrival file : offered) {
      DeliveryStore.Seen before = seen.get(file.path());
      if (before != null && file.hasVersion(before.version())) {
        continue;
      }
      RawCopy copy =
          (request.waitsForSources() || file.seemsComplete())
                  && file.awaitComplete(context.session().progress())
              ? context.lake().raw().keep(table, file, context.session()).orElse(null)
              : null;
      if (copy == null) {
        notices.accept(
            table + ": " + file.path() + " is still being written. A later run takes it.");
        return Optional.of(unfinished(table, file.path()));
      }
      Runnable entry =
          before != null && before.sha256().equals(copy.sha256())
              ? () -> {}
              : entry(table, file, copy);
      context
          .lease()
          .write(
              () -> {
                deliveries.recordSeen(
                    table, file.path(), new DeliveryStore.Seen(file.version(), copy.sha256()));
                entry.run();
              });
    }
    return Optional.empty();
  }

  private Outcome unfinished(String table, String path) {
    String since =
        context
            .lake()
            .deliveries()
            .stall(table)
            .filter(stall -> path.equals(stall.path()))
            .map(Outcome::at)
            .orElse(Outcome.timestamp(view.clock()));
    return NotReady.waiting("the rest of " + path, since, view.contract(table), context.now())
        .stall(table, path, since);
  }

  /**
   * Returns what to write to the catalog. Files are compared before the transaction, because that
   * can take long.
   */
  private Runnable entry(String table, Source.Arrival file, RawCopy copy) {
    Lake lake = context.lake();
    DeliveryStore deliveries = lake.deliveries();
    List<Delivery> earlier = deliveries.atPath(table, file.path());
    for (Delivery announced : earlier) {
      if (announced.isAbsent() && announced.state().isOpen()) {
        return () -> deliveries.fill(announced, copy);
      }
    }
    OverwrittenFile overwritten =
        new OverwrittenFile(
            lake,
            view.contract(table),
            new RawCopyInspector(view, new DeliveryReader(view)),
            earlier,
            Delivery.unnumbered(table, file, copy, lake.clock()));
    return () -> {
      for (Delivery old : overwritten.superseded()) {
        deliveries.update(
            old.outcome(
                DeliveryState.SUPERSEDED, "A newer file took its path.", null, lake.clock()));
        notices.accept(
            table + ": a newer file took the place of " + old + ", which was never published.");
      }
      if (overwritten.isNewDelivery()) {
        Optional<Delivery> first = overwritten.superseded().stream().findFirst();
        long id =
            deliveries.add(
                table, file, first.map(Delivery::arrival).orElse(context.arrival()), copy);
        file.modified().ifPresent(time -> lake.identities().setModified(id, time));
        first.ifPresent(old -> lake.identities().setCorrection(id, old.id()));
      }
    };
  }
}

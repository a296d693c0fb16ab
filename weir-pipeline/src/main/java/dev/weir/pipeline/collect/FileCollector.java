package dev.weir.pipeline.collect;

import dev.weir.core.ExitCode;
import dev.weir.core.Lists;
import dev.weir.core.WeirException;
import dev.weir.core.gate.Gate;
import dev.weir.core.origin.Origin;
import dev.weir.core.origin.Source;
import dev.weir.core.result.Outcome;
import dev.weir.lake.catalog.DeliveryStore;
import dev.weir.lake.store.RawCopy;
import dev.weir.pipeline.plan.NotReady;
import dev.weir.pipeline.read.LakeView;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Predicate;

/** Takes the new and changed files of the tables that are delivered as files. */
record FileCollector(CollectContext context) {

  /** Does a step for each source of files. One that cannot be read stops only its own table. */
  void forEachSource(Predicate<String> reads, BiConsumer<String, Source> step) {
    for (var source : context.project().origins(Origin::asSource).entrySet()) {
      try {
        if (reads.test(source.getKey())) {
          step.accept(source.getKey(), source.getValue());
        }
      } catch (WeirException e) {
        if (!(e.getCause() instanceof IOException) && e.exitCode() != ExitCode.DATA_FAILED) {
          throw e;
        }
        context.unreadable(source.getKey(), source.getValue().location(), Gate.stopped(e));
      }
    }
  }

  /** Stops at a file that is still being written, since later files would overtake it. */
  void collect(String table, Source source) {
    DeliveryStore deliveries = context.deliveries();
    SeenFiles seen = new SeenFiles(context.lake(), table);
    List<Source.Arrival> offered = source.arrivals(context.project().settings());
    if (offered.isEmpty() && seen.paths().isEmpty()) {
      context.notice(table, "nothing has been delivered at " + source.location() + " yet.");
    }
    if (source.deliversFolders()) {
      new FolderCollector(context, table, seen)
          .collect(Lists.map(offered, Source.Folder.class::cast));
      return;
    }
    for (Source.Arrival file : offered) {
      if (!seen.isTouched(file)) {
        continue;
      }
      boolean mayTake = context.request().waitsForSources() || file.seemsComplete();
      if (!mayTake && !seen.hasOtherBytes(file)) {
        // A file that was only touched holds nothing up while it settles.
        continue;
      }
      RawCopy copy =
          mayTake && file.awaitComplete(context.session().progress())
              ? context.lake().raw().keep(table, file, context.session()).orElse(null)
              : null;
      if (copy == null) {
        context.notice(table, file.path() + " is still being written. A later run takes it.");
        context.stalls().put(table, unfinished(table, file.path()));
        return;
      }
      Runnable entry =
          seen.hashOf(file).equals(copy.sha256())
              ? () -> {}
              : new DeliveryEntry(context, table, file, copy)::write;
      DeliveryStore.Seen now = new DeliveryStore.Seen(file.version(), copy.sha256());
      context.write(
          () -> {
            deliveries.recordSeen(table, file.path(), now);
            entry.run();
          });
    }
  }

  private Outcome unfinished(String table, String path) {
    LakeView view = context.view();
    Optional<Outcome> earlier =
        context.deliveries().stall(table).filter(stall -> path.equals(stall.path()));
    String since = earlier.map(Outcome::at).orElse(Outcome.timestamp(view.clock()));
    return NotReady.waiting("the rest of " + path, since, view.contract(table), context.now())
        .stall(table, path, since);
  }
}

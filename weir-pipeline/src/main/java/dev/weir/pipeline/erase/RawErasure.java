package dev.weir.pipeline.erase;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Lists;
import dev.weir.core.WeirException;
import dev.weir.core.gate.Batch;
import dev.weir.core.gate.RecordEdits;
import dev.weir.core.result.DeliveryState;
import dev.weir.core.sql.Sql;
import dev.weir.lake.Lake;
import dev.weir.lake.catalog.Delivery;
import dev.weir.lake.catalog.RawFileIndex;
import dev.weir.pipeline.read.DeliveryReader;
import dev.weir.pipeline.read.LakeView;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * The part of an erasure that concerns raw copies. The new copies are written and proved first, one
 * transaction then names them in the catalog, and only after that are the old ones deleted.
 */
final class RawErasure {
  private final LakeView view;
  private final CopyRewriter rewriter;
  private final Map<Long, CopyRewriter.Rewritten> copies = new LinkedHashMap<>();
  private final List<Runnable> changes = new ArrayList<>();
  private final List<String> notes = new ArrayList<>();

  private RawErasure(LakeView view) {
    this.view = view;
    this.rewriter = new CopyRewriter(view);
  }

  /** Writes the new copies, and changes nothing in the catalog. */
  static RawErasure prepare(LakeView view, List<ErasedRecords> erased) {
    RawErasure erasure = new RawErasure(view);
    ValueFinder values =
        new ValueFinder(erased.stream().flatMap(it -> it.values().stream()).toList());
    CopyCleaner cleaner = new CopyCleaner(view, erasure.rewriter, values, erasure.notes);
    erased.forEach(table -> erasure.removeRecords(table, cleaner));
    List<Delivery> changed = Lists.map(erasure.copies.values(), CopyRewriter.Rewritten::delivery);
    erasure.add(cleaner.cleanShared(changed, erasure.copies.keySet()));
    if (!values.isEmpty()) {
      erased.forEach(table -> erasure.cleanOthers(table.contract().table(), cleaner));
    }
    erasure.proveFilesTogether();
    return erasure;
  }

  /**
   * The files of a folder or a snapshot are loaded as one batch, and must give the same rows so.
   */
  private void proveFilesTogether() {
    Map<Long, String> paths = new HashMap<>();
    copies.forEach((id, copy) -> paths.put(id, copy.raw()));
    Lake lake = view.lake();
    for (String table :
        copies.values().stream().map(it -> it.delivery().table()).distinct().toList()) {
      Set<Long> withParts = lake.identities().parts(table).keySet();
      for (Delivery loaded : lake.deliveries().published(table)) {
        if (!loaded.isFolder() && !withParts.contains(loaded.id())) {
          continue;
        }
        DeliveryReader old = new DeliveryReader(view);
        List<Long> changed =
            Lists.filter(Lists.map(old.loadedWith(loaded), Delivery::id), copies::containsKey);
        Function<DeliveryReader, Batch> read =
            it -> it.read(loaded, view.schemaOf(table), RecordEdits.NONE);
        Optional<Batch> before =
            changed.isEmpty() ? Optional.empty() : DeliveryReader.ifReadable(() -> read.apply(old));
        long erased =
            changed.stream().mapToLong(id -> requireNonNull(copies.get(id)).erased()).sum();
        before.ifPresent(
            batch ->
                new CopyProof(view.engine(), loaded, Sql.TRUE, erased)
                    .requireSameTogether(batch, read.apply(new DeliveryReader(view, paths))));
      }
    }
  }

  private void add(List<CopyRewriter.Rewritten> more) {
    more.forEach(copy -> copies.put(copy.delivery().id(), copy));
  }

  private void removeRecords(ErasedRecords table, CopyCleaner cleaner) {
    ErasedHashes hashes = new ErasedHashes(view, table);
    table
        .positions()
        .forEach(
            (delivery, positions) -> {
              if (positions.length > 0) {
                DeliveryReader reader = new DeliveryReader(view);
                Batch batch = reader.readAlone(delivery);
                hashes.add(batch, CopyRewriter.positions(view.session(), positions));
                CopyRewriter.Rewritten copy =
                    rewriter.rewrite(delivery, reader, batch, positions, cleaner.values());
                cleaner.note(delivery, copy.mentions());
                add(List.of(copy));
              }
            });
    changes.add(hashes::record);
    changes.addAll(new ReadmissionErasure(view, table).prepare());
  }

  private void cleanOthers(String table, CopyCleaner cleaner) {
    ByteSearch search = cleaner.searchOf(table);
    for (Delivery delivery : view.lake().deliveries().all()) {
      boolean isReadmission =
          delivery.state() == DeliveryState.APPLIED || delivery.state() == DeliveryState.REVERTED;
      if (delivery.table().equals(table)
          && !copies.containsKey(delivery.id())
          && !(isReadmission || delivery.isFolder() || delivery.isAbsent())) {
        add(cleaner.clean(delivery, search, false).stream().toList());
      }
    }
  }

  /** Call it in the erasure's transaction. */
  void record() {
    copies.values().forEach(copy -> copy.record(view.lake()));
    changes.forEach(Runnable::run);
    view.lake().erasures().forgetUnused();
  }

  /** Returns sentences on what it could not reach. They hold no values. */
  List<String> notes() {
    return notes.stream().distinct().toList();
  }

  /** Deletes the files under {@code raw/} that the catalog does not name, such as old copies. */
  static void sweep(Lake lake) {
    Set<String> named = new HashSet<>();
    new RawFileIndex(lake.database()).forEach(file -> named.add(file.path()));
    List<String> unnamed = Lists.filter(lake.raw().list(), raw -> !named.contains(raw));
    unnamed.forEach(lake.raw()::delete);
    List<String> left =
        unnamed.isEmpty() ? unnamed : Lists.filter(lake.raw().list(), raw -> !named.contains(raw));
    if (!left.isEmpty()) {
      throw WeirException.couldNotRun(
          "Cannot delete %s from the lake, and it may hold erased records. Let Weir write to its"
              + " folder, and erase again.",
          left.get(0));
    }
  }
}
